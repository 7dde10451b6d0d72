package vet_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/propbag/propbag/level/vet"
)

const (
	moduleRoot = "../.."
	sampleGame = "./level/vet/testdata/game"
)

// The sample game's comments say what is to be found on each line, and that nothing else is.
func TestFindingsAndTheirFixes(t *testing.T) {
	var fixes []string
	for _, result := range analysistest.Run(t, moduleRoot, vet.Analyzer, sampleGame, sampleGame+"/actors", sampleGame+"/quiet", sampleGame+"/plain") {
		for _, d := range result.Diagnostics {
			for _, fix := range d.SuggestedFixes {
				edit := fix.TextEdits[0]
				from, to := result.Pass.Fset.Position(edit.Pos), result.Pass.Fset.Position(edit.End)
				source, err := os.ReadFile(from.Filename)
				if err != nil {
					t.Fatal(err)
				}
				fixes = append(fixes, string(source[from.Offset:to.Offset])+" -> "+string(edit.NewText))
			}
		}
	}
	for _, want := range []string{
		`"densty" -> "density"`, `"loot.3.chanse" -> "loot.3.chance"`, `"crat" -> "crate"`, `"ruber" -> "rubber"`,
		"`prop:\"server\"` -> `prop:\",server\"`", "`prop:\",stpe=1\"` -> `prop:\",step=1\"`",
		"`prop:\",sever\"` -> `prop:\",server\"`",
		"`json:\"b\" prop:\",defalt=1\"` -> `json:\"b\" prop:\",default=1\"`",
	} {
		if !slices.Contains(fixes, want) {
			t.Errorf("no fix is %s", want)
		}
	}
	if unwanted := `misspeltConstant -> "friction"`; slices.Contains(fixes, unwanted) {
		t.Errorf("a named constant is replaced: %s", unwanted)
	}
}

// spreadGame returns the folder of a module "game" that has a copy of testdata/spread, with some
// files added or replaced.
func spreadGame(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/spread")); err != nil {
		t.Fatal(err)
	}
	root, err := filepath.Abs(moduleRoot)
	if err != nil {
		t.Fatal(err)
	}
	ours := func(name string) string {
		data, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	const module = "github.com/propbag/propbag"
	files["go.sum"] = ours("go.sum")
	files["go.mod"] = strings.Replace(ours("go.mod"), module, "game", 1) + fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", module, root)
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestWhatOtherPackagesOverlaysAndGeneratedCodeDeclareIsNoTypo(t *testing.T) {
	analysistest.Run(t, spreadGame(t, map[string]string{}), vet.Analyzer, "./core", "./actors", "./factory")
}

func TestABrokenFileIsReportedOnceAndNoNameIsBlamed(t *testing.T) {
	analysistest.Run(t, spreadGame(t, map[string]string{
		"assets/classes.xml":      "<classes>\n<class",
		"assets/hard/classes.xml": "<classes/>",
		"assets/templates.xml":    "<templates>",
		"game.go": `package game // want package:"uses propbag"

import (
	"game/actors"

	"github.com/propbag/propbag/level"
)

func play(lvl *level.Level, e *actors.Enemy) {
	e.Int("health")
	e.Float("rage") // want "can't check \"rage\", since a file is broken: .*classes.xml:2:"
	e.Int("fire")
	lvl.Spawn(nil, "ogre", nil)
	e.Set("template", "grunt") // want "can't check \"grunt\", since a file is broken: .*templates.xml:1:"
}
`,
	}), vet.Analyzer, ".")
}
