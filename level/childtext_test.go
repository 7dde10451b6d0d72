package level_test

import (
	"testing"

	"github.com/propbag/propbag/internal/formattest"
	"github.com/propbag/propbag/level"
)

const statsInElements = `<level><stats><HP>100</HP><light on="1"/></stats><other><a/></other></level>`

func TestSettingWhatAChildElementHoldsWarns(t *testing.T) {
	const message = `: stats.hp is set as a property, but the child element "HP" holds "100", and that text is not changed`
	for way, set := range map[string]func(*level.Level) error{
		"in play": func(lvl *level.Level) error { return lvl.Set("/level/stats.hp", 5) },
		"by an edit": func(lvl *level.Level) error {
			_, err := formattest.Edit(lvl, "set /level/stats.hp 5")
			return err
		},
	} {
		for strict, severity := range map[bool]string{false: "warning", true: "note"} {
			lvl, err := formattest.LoadWith(level.Options{Strict: strict}, "l.xml", statsInElements)
			if err != nil {
				t.Fatal(err)
			}
			if err := set(lvl); err != nil {
				t.Fatal(err)
			}
			if got, want := formattest.Lines(lvl.Diagnostics()), "l.xml:1:15: "+severity+message; got != want {
				t.Errorf("%s: got %q, want %q", way, got, want)
			}
		}
	}
}

func TestOnlyAnOwnChildWithTextHoldsAProperty(t *testing.T) {
	lvl := formattest.MustLoad(t, "l.xml", statsInElements)
	for _, address := range []string{"/level/stats.light", "/level/other.hp", "/level.hp"} {
		if err := lvl.Set(address, 5); err != nil {
			t.Fatal(err)
		}
	}
	if got := lvl.Diagnostics(); len(got) > 0 {
		t.Errorf("got %v", got)
	}
}
