package ldtk_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

func corpusFolder(t *testing.T) string {
	t.Helper()
	corpus := os.Getenv("PROPBAG_CORPUS")
	if corpus == "" {
		t.Skip("PROPBAG_CORPUS names no folder of real files")
	}
	return filepath.Join(corpus, "ldtk")
}

func eachRealProject(t *testing.T, test func(t *testing.T, f files, name string)) {
	t.Helper()
	all := readFiles(corpusFolder(t))
	projects := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return filepath.Ext(name) != ".ldtk" })
	if len(projects) == 0 {
		t.Fatal("the corpus has no project")
	}
	for _, name := range projects {
		own := maps.Clone(all)
		maps.DeleteFunc(own, func(other, _ string) bool { return other != name && filepath.Ext(other) == ".ldtk" })
		t.Run(name, func(t *testing.T) { test(t, own, name) })
	}
}

func TestRealProjectsEqualAPlainReadingAndConvert(t *testing.T) {
	eachRealProject(t, func(t *testing.T, f files, name string) {
		lvl, p := f.load(t, name), readPlain(f, name)
		wantSound(t, lvl)
		t.Logf("%d entities, %d fields", len(p.entities), p.wantAsRead(t, lvl))
		p.wantInStep(t)
		wantSameObjects(t, converted(t, lvl).load(t, "level.xml"), lvl)
	})
}

// trial makes edits to a real project, and checks each.
type trial struct {
	*testing.T
	files   files
	name    string
	level   *level.Level
	before  plain
	schemas schemas
	faults  map[string]bool
	edits   int
}

func TestRealProjectsTakeEachKindOfEdit(t *testing.T) {
	fsys := os.DirFS(corpusFolder(t))
	all := readSchemas(must(fs.ReadFile(fsys, must(fs.Glob(fsys, "*/docs/JSON_SCHEMA.json"))[0])))
	eachRealProject(t, func(t *testing.T, f files, name string) {
		tr := &trial{T: t, files: f, name: name, level: f.load(t, name), before: readPlain(f, name), schemas: all, faults: all.faults(name, f[name])}
		if version := must(tr.level.Get("/project.jsonVersion")); strings.HasPrefix(version, "0.") {
			wantError(t, set("/project/level[1]/layer[1]", "visible", "false").try(tr.level), "is only read")
			return
		}
		var layer string
		for o := range tr.level.All() {
			if o.Properties().Class().Name() == "layer" {
				layer = tr.level.Path(o)
			}
		}
		tr.check(set(layer, "visible", "false"), func(after files) {
			if changed := f.changedIn(after); len(changed) != 1 || len(after[changed[0]]) != len(f[changed[0]])+len("false")-len("true") {
				t.Errorf("hiding a layer changes more than a word of one file: %v", changed)
			}
		})
		tried := map[string]bool{}
		for _, e := range tr.before.entities {
			if !tried[e.Identifier] {
				tried[e.Identifier] = true
				tr.editEntity(e)
			}
		}
		t.Logf("%d edits", tr.edits)
	})
}

func (tr *trial) editEntity(e plainEntity) {
	tr.checkOwnBytes(e.IID, set(e.IID, "x", strconv.Itoa(e.Px[0]+33)))
	tr.checkOwnBytes(e.IID, set(e.IID, "height", strconv.Itoa(e.Height+1)))
	for _, f := range e.FieldInstances {
		if text, ok := tr.otherText(e, f); ok {
			tr.checkOwnBytes(e.IID, set(e.IID, f.Identifier, text))
		}
		tr.checkOwnBytes(e.IID, unset(e.IID, f.Identifier))
	}
	layer := tr.level.Path(tr.level.Parent(must(tr.level.Find(e.IID))))
	for _, c := range []change{spawn(layer, e.Identifier, level.Values{"x": "20"}), duplicate(e.IID), remove(e.IID)} {
		tr.check(c, tr.wantOneEntityMoreOrLess)
	}
	// A layer that is at least as large has room for the entity's points.
	for _, other := range slices.Backward(tr.before.entities) {
		if other.level.PxWid >= e.level.PxWid && other.level.PxHei >= e.level.PxHei {
			tr.check(move(e.IID, tr.level.Path(tr.level.Parent(must(tr.level.Find(other.IID))))), func(files) {})
			break
		}
	}
}

// otherText returns a value that a field can take.
func (tr *trial) otherText(e plainEntity, f plainField) (string, bool) {
	b := must(tr.level.Find(e.IID)).Properties()
	declared := b.Class().Property(f.Identifier)
	switch _, high := declared.Range(); {
	case declared.Kind() == classdef.List:
		items := must(classdef.Parse[[]string](b.String(f.Identifier)))
		slices.Reverse(items)
		return must(classdef.Format(items)), true
	case declared.Kind() == classdef.Enum:
		return declared.Choices()[1], true
	case f.Type == "Int", f.Type == "Float":
		return strconv.Itoa(int(min(high, 77))), true
	case f.Type == "Bool":
		return strconv.FormatBool(f.Value != true), true
	case f.Type == "EntityRef":
		for _, other := range tr.before.entities {
			for _, theirs := range other.FieldInstances {
				if theirs.DefUID == f.DefUID && theirs.Value != nil && spell(theirs.Value) != spell(f.Value) {
					return spell(theirs.Value), true
				}
			}
		}
		return "", false
	}
	text, ok := map[string]string{"Color": "#12AB34", "Point": "1 2", "String": "a \"b\" \\ é", "Multilines": "a\nb", "FilePath": "a/b.txt"}[f.Type]
	return text, ok
}

// check makes an edit, and holds the files to what any edit must leave.
func (tr *trial) check(c change, further func(after files)) {
	tr.Helper()
	c.apply(tr.T, tr.level)
	tr.edits++
	after := tr.files.saved(tr.T, tr.level)
	p := readPlain(after, tr.name)
	p.wantAsRead(tr.T, tr.level)
	p.wantInStep(tr.T)
	further(after)
	for _, name := range tr.files.changedIn(after) {
		known := tr.faults
		if name != tr.name {
			known = tr.schemas.faults(name, tr.files[name])
		}
		for fault := range tr.schemas.faults(name, after[name]) {
			if !known[fault] {
				tr.Errorf("%s has a new error against the schema: %s", name, fault)
			}
		}
	}
	tr.level.Blueprint().Undo()
	if changed := tr.files.changedIn(tr.files.saved(tr.T, tr.level)); len(changed) > 0 {
		tr.Fatalf("an undo leaves %v changed", changed)
	}
}

func withoutToc(project string) string {
	var p struct{ Toc json.RawMessage }
	must(0, json.Unmarshal([]byte(project), &p))
	return strings.Replace(project, `"toc": `+string(p.Toc), "", 1)
}

func (tr *trial) checkOwnBytes(iid string, c change) {
	tr.Helper()
	tr.check(c, func(after files) {
		old, now := tr.before.entity(iid).raw, readPlain(after, tr.name).entity(iid).raw
		for _, name := range tr.files.changedIn(after) {
			if strings.Replace(withoutToc(after[name]), now, old, 1) != withoutToc(tr.files[name]) {
				tr.Errorf("an edit of %s changes bytes outside it and the toc", iid)
			}
		}
	})
}

// wantOneEntityMoreOrLess wants one text to be the other with a single run of bytes put in.
func (tr *trial) wantOneEntityMoreOrLess(after files) {
	short, long := withoutToc(tr.files[tr.name]), withoutToc(after[tr.name])
	if len(short) > len(long) {
		short, long = long, short
	}
	same := 0
	for same < len(short) && short[same] == long[same] {
		same++
	}
	if !strings.HasSuffix(long, short[same:]) || strings.Count(long, `"iid":`) != strings.Count(short, `"iid":`)+1 {
		tr.Errorf("the edit changes more than one entity's bytes, from %.80q on", long[same:])
	}
}

// A duplicate is written afresh, so this compares our layout and derived fields with LDtk's.
func TestRealEntitiesAreDuplicatedAsLDtkWroteThem(t *testing.T) {
	// LDtk spells a value that was never given in two ways.
	unify := strings.NewReplacer(`"realEditorValues": [null]`, `"realEditorValues": []`).Replace
	eachRealProject(t, func(t *testing.T, f files, name string) {
		lvl, before := f.load(t, name), readPlain(f, name)
		if !strings.HasPrefix(must(lvl.Get("/project.jsonVersion")), "1.5") {
			t.Skip("other versions have other keys, or another order")
		}
		for _, e := range before.entities {
			duplicate(e.IID).apply(t, lvl)
		}
		after, equal := readPlain(f.saved(t, lvl), name), 0
		for i, e := range before.entities {
			copied := after.entities[2*i+1]
			got := strings.Replace(copied.raw, copied.IID, e.IID, 1)
			switch {
			case unify(got) == unify(e.raw):
				equal++
			case !slices.ContainsFunc(e.FieldInstances, leavesAnItemToItsDefault):
				t.Errorf("the duplicate is\n%s\nwant\n%s", got, e.raw)
			}
		}
		t.Logf("%d of %d are equal", equal, len(before.entities))
	})
}

// leavesAnItemToItsDefault is true of an array in which a duplicate spells out what was implied.
func leavesAnItemToItsDefault(f plainField) bool {
	return strings.HasPrefix(f.Type, "Array<") && slices.Contains(f.RealEditorValues, nil)
}
