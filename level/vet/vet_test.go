package vet_test

import (
	"os"
	"slices"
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
