package gamefs

import "testing"

func TestEndingsSayNothingAboutAFormat(t *testing.T) {
	for name, want := range map[string]struct {
		stem, extension string
		gzipped         bool
	}{
		"maps/Cave.XML":    {"Cave", ".xml", false},
		"a.b.tmx.GZ":       {"a.b", ".tmx", true},
		"start.xml.gz.mp3": {"start", ".xml", true},
		"start.xml.mp3":    {"start", ".xml", false},
		"v1.0/README":      {"README", "", false},
	} {
		if stem, extension := Split(name); stem != want.stem || extension != want.extension {
			t.Errorf("Split(%q) = %q, %q, want %q, %q", name, stem, extension, want.stem, want.extension)
		}
		if got := Gzipped(name); got != want.gzipped {
			t.Errorf("Gzipped(%q) = %v, want %v", name, got, want.gzipped)
		}
	}
}
