package main

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"
)

// Real builds of each sort are checked by .ci/install.
func TestVersionTellsTheCommit(t *testing.T) {
	const commit = "0123456789abcdef0123456789abcdef01234567"
	const pseudo = "v0.0.0-20260102030405-0123456789ab"
	cache := t.TempDir()
	downloads := filepath.Join(cache, "cache", "download", "example.com", "!game", "@v")
	if err := os.MkdirAll(downloads, 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"v1.0.0.ziphash": "h1:one", "v1.0.0.info": `{"Version":"v1.0.0","Origin":{"VCS":"git","Hash":"` + commit + `"}}`,
		"v1.1.0.ziphash": "h1:two", "v1.1.0.info": `{"Version":"v1.1.0"}`,
	} {
		if err := os.WriteFile(filepath.Join(downloads, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	checkout := func(modified string) []debug.BuildSetting {
		return []debug.BuildSetting{{Key: "vcs.revision", Value: commit}, {Key: "vcs.modified", Value: modified}}
	}
	for _, c := range []struct {
		build, version, sum string
		settings            []debug.BuildSetting
		want                string
	}{
		{"a checkout", pseudo, "", checkout("false"), pseudo + " (commit 0123456789ab)"},
		{"a modified checkout", "v1.0.0+dirty", "", checkout("true"), "v1.0.0+dirty (commit 0123456789ab, modified)"},
		{"a downloaded commit", pseudo, "h1:any", nil, pseudo + " (commit 0123456789ab)"},
		{"a downloaded tag", "v1.0.0", "h1:one", nil, "v1.0.0 (commit 0123456789ab)"},
		{"a tag that was moved since", "v1.0.0", "h1:earlier", nil, "v1.0.0 (commit unknown)"},
		{"a tag from a proxy that hides its origin", "v1.1.0", "h1:two", nil, "v1.1.0 (commit unknown)"},
		{"a tag that has left the cache", "v1.2.0", "h1:three", nil, "v1.2.0 (commit unknown)"},
		{"a folder without git", "(devel)", "", nil, "(devel) (commit unknown)"},
		{"no module", "", "", nil, "(devel) (commit unknown)"},
	} {
		info := &debug.BuildInfo{Main: debug.Module{Path: "example.com/Game", Version: c.version, Sum: c.sum}, Settings: c.settings}
		if got := describeBuild(info, cache); got != c.want {
			t.Errorf("a build from %s is %q, want %q", c.build, got, c.want)
		}
	}
	if got, want := levelio(t, "--version").out, "levelio version "+version()+"\n"; got != want {
		t.Errorf("--version prints %q, want %q", got, want)
	}
}
