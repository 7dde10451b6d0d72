package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"runtime/debug"

	"golang.org/x/mod/module"
)

func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = new(debug.BuildInfo)
	}
	return describeBuild(info, moduleCache())
}

// describeBuild returns a version and its commit, such as "v1.2.0 (commit 0123456789ab, modified)".
func describeBuild(info *debug.BuildInfo, cache string) string {
	commit, modified := "", ""
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = setting.Value
		case setting.Key == "vcs.modified" && setting.Value == "true":
			modified = ", modified"
		}
	}
	if commit == "" {
		commit = downloadedCommit(info.Main, cache)
	}
	return fmt.Sprintf("%s (commit %.12s%s)", cmp.Or(info.Main.Version, "(devel)"), cmp.Or(commit, "unknown"), modified)
}

// downloadedCommit returns the commit of a module from "go install MODULE@VERSION", or "".
// A pseudo-version ends in it. For a tag Go records it only in the module cache.
func downloadedCommit(m debug.Module, cache string) string {
	if commit, err := module.PseudoVersionRev(m.Version); err == nil {
		return commit
	}
	path, pathErr := module.EscapePath(m.Path)
	tag, tagErr := module.EscapeVersion(m.Version)
	if pathErr != nil || tagErr != nil || m.Sum == "" {
		return ""
	}
	stem := filepath.Join(cache, "cache", "download", path, "@v", tag)
	if sum, err := os.ReadFile(stem + ".ziphash"); err != nil || string(sum) != m.Sum {
		return "" // the cache lacks the tag, or has other code under it
	}
	var download struct{ Origin struct{ Hash string } }
	data, err := os.ReadFile(stem + ".info")
	if err != nil || json.Unmarshal(data, &download) != nil {
		return ""
	}
	return download.Origin.Hash
}

func moduleCache() string {
	if cache := os.Getenv("GOMODCACHE"); cache != "" {
		return cache
	}
	if paths := filepath.SplitList(build.Default.GOPATH); len(paths) > 0 {
		return filepath.Join(paths[0], "pkg", "mod")
	}
	return ""
}
