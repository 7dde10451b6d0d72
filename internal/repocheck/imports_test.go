package repocheck

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/propbag/propbag/"

// dependencies returns each package of the module with all that it links.
func dependencies(t *testing.T) map[string][]string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "/")) {
		fields := strings.Fields(line)
		all[fields[0]] = fields[1:]
	}
	return all
}

// height orders the public packages, and is 0 for any other.
func height(pkg string) int {
	switch {
	case strings.HasPrefix(pkg, "/cmd/"), strings.HasPrefix(pkg, "/examples/"):
		return 6
	case strings.HasPrefix(pkg, "/level/"):
		return 5
	}
	return map[string]int{"/diag": 1, "/classdef": 2, "/templates": 2, "/bag": 3, "/level": 4}[pkg]
}

func TestImportsRunOneWay(t *testing.T) {
	for pkg, deps := range dependencies(t) {
		top := strings.Split(pkg, "/")[1]
		if !slices.Contains([]string{"diag", "classdef", "templates", "bag", "level", "cmd", "internal", "examples"}, top) {
			t.Errorf("%s is in a top-level folder that the architecture lacks", pkg)
		}
		for _, dep := range deps {
			if own := height(pkg); own > 0 && (height(dep) > own || height(dep) == own && own < 5) {
				t.Errorf("%s links %s", pkg, dep)
			}
		}
	}
}

func TestTheCoreLinksOnlyItsOwnFewLibraries(t *testing.T) {
	allowed := []string{
		"github.com/spf13/cast", "go.uber.org/zap", "go.uber.org/multierr", "github.com/beevik/etree",
		"github.com/agnivade/levenshtein", "github.com/aymanbagabas/go-udiff/lcs", "golang.org/x/text/", "golang.org/x/sys/",
	}
	deps := dependencies(t)["/level"]
	for _, dep := range deps {
		host, _, _ := strings.Cut(dep, "/")
		if strings.Contains(host, ".") && !slices.ContainsFunc(allowed, func(a string) bool { return strings.HasPrefix(dep, a) }) {
			t.Errorf("level links %s", dep)
		}
	}
	for _, needed := range []string{"github.com/spf13/cast", "go.uber.org/zap", "github.com/beevik/etree"} {
		if !slices.Contains(deps, needed) {
			t.Errorf("level does not link %s", needed)
		}
	}
}

func TestTheInspectorLinksNoFormat(t *testing.T) {
	deps := dependencies(t)["/level/inspector"]
	if !slices.Contains(deps, "/level") {
		t.Fatal("the inspector was not listed")
	}
	for _, dep := range deps {
		if strings.HasPrefix(dep, "/level/tiled") || strings.HasPrefix(dep, "/level/ldtk") {
			t.Errorf("the inspector links %s", dep)
		}
	}
}
