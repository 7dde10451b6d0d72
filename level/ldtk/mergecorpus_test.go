package ldtk_test

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

func TestRealProjectsMergeTwoEdits(t *testing.T) {
	fsys := os.DirFS(corpusFolder(t))
	schemas := readSchemas(must(fs.ReadFile(fsys, must(fs.Glob(fsys, "*/docs/JSON_SCHEMA.json"))[0])))
	eachRealProject(t, func(t *testing.T, f files, name string) {
		tr := &trial{T: t, level: f.load(t, name), before: readPlain(f, name)}
		if strings.HasPrefix(must(tr.level.Get("/project.jsonVersion")), "0.") {
			return
		}
		faults := schemas.faults(name, f[name])
		for _, pair := range tr.pairsOfEdits() {
			ours, theirs := f.edited(t, name, pair[0]), f.edited(t, name, pair[1])
			merged := f.mergedWith(t, ours, theirs)
			for file, want := range f.edited(t, name, all(pair[:]...)) {
				wantText(t, tightToc(merged[file]), tightToc(want))
			}
			for fault := range schemas.faults(name, merged[name]) {
				if !faults[fault] {
					t.Errorf("the schema finds that %s", fault)
				}
			}
			wantText(t, f.mergedWith(t, f, theirs)[name], theirs[name])
		}
	})
}

func (tr *trial) pairsOfEdits() (pairs [][2]change) {
	layers := slices.DeleteFunc(slices.Collect(tr.level.All()), func(o level.Object) bool { return o.Properties().Class().Name() != "layer" })
	hide := func(i int) change { return set(tr.level.Path(layers[i]), "visible", "false") }
	pairs = append(pairs, [2]change{hide(0), hide(len(layers) - 1)})
	tried := map[string]bool{}
	for i, e := range tr.before.entities {
		other := tr.before.entities[(i+1)%len(tr.before.entities)]
		if tried[e.Identifier] || other.IID == e.IID || len(tried) == 2 {
			continue
		}
		tried[e.Identifier] = true
		shift := set(e.IID, "x", strconv.Itoa(e.Px[0]+33))
		pairs = append(pairs, [2]change{shift, remove(other.IID)})
		if len(e.FieldInstances) > 0 {
			if text, ok := tr.otherText(e, e.FieldInstances[0]); ok {
				pairs = append(pairs, [2]change{set(e.IID, e.FieldInstances[0].Identifier, text), shift})
			}
		}
	}
	return pairs
}

// Each side flips tiles and fills an IntGrid cell of its own in every layer.
func TestRealProjectsMergeCells(t *testing.T) {
	intGrid, autoTile := regexp.MustCompile(`"intGridCsv": \[[^\]]+\]`), regexp.MustCompile(`\t+\{ "px": \[\d+,\d+\], "src".*"d": \[(?:\d+,)?(\d+)\].* \},\n`)
	paint := func(text string, side int) string {
		text = intGrid.ReplaceAllStringFunc(text, func(list string) string {
			at := [...]int{strings.Index(list, ",0,"), strings.LastIndex(list, ",0,")}[side]
			if strings.Count(list, ",0,") < 4 {
				return list
			}
			return list[:at] + ",1," + list[at+len(",0,"):]
		})
		return autoTile.ReplaceAllStringFunc(text, func(line string) string {
			if must(strconv.Atoi(autoTile.FindStringSubmatch(line)[1]))%7 == side {
				return strings.Replace(line, `"f": 0`, `"f": 1`, 1)
			}
			return line
		})
	}
	for name, text := range readFiles(corpusFolder(t)) {
		if !strings.Contains(name, "0.9") {
			t.Run(name, func(t *testing.T) {
				wantText(t, cleanMerge(t, name, text, paint(text, 0), paint(text, 1)), paint(paint(text, 0), 1))
			})
		}
	}
}
