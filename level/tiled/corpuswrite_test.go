package tiled_test

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

// corpusCopy returns a folder with the corpus's Tiled files, and the names of those with some endings.
func corpusCopy(t *testing.T, extensions ...string) (folder string, names []string) {
	t.Helper()
	corpus := os.Getenv("PROPBAG_CORPUS")
	if corpus == "" {
		t.Skip("PROPBAG_CORPUS names no folder of real files")
	}
	fsys, folder := os.DirFS(filepath.Join(corpus, "tiled")), t.TempDir()
	err := fs.WalkDir(fsys, ".", func(name string, _ fs.DirEntry, err error) error {
		if slices.Contains(extensions, path.Ext(name)) {
			names = append(names, name)
		}
		return err
	})
	if err = errors.Join(err, os.CopyFS(folder, fsys)); err != nil || len(names) == 0 {
		t.Fatalf("found no files: %v", err)
	}
	return folder, names
}

// subjects are the things of a real file that edits are tried on. Any but holder may be nil.
type subjects struct {
	// holder takes custom properties, and has one of its own if any thing does.
	holder level.Object
	custom string
	// first and last are objects, and instance is one with a Tiled template.
	first, last, instance level.Object
}

func subjectsOf(lvl *level.Level) subjects {
	s := subjects{holder: lvl.Root()}
	for o := range lvl.All() {
		if _, err := bag.Lookup(o, "rotation"); err != nil {
			continue
		}
		if s.first == nil {
			s.first, s.holder = o, o
		}
		s.last = o
		for v := range bag.List(o) {
			origins, _ := bag.Explain(o, v.Name)
			for _, from := range origins {
				if ending := path.Ext(from.Pos.File); ending == ".tx" || ending == ".tj" {
					s.instance = o
				}
			}
			_, isNumber := bag.Read[float64](o, v.Name)
			isAttribute := slices.Contains(strings.Fields("id x y width height rotation gid opacity name"), v.Name) || strings.Contains(v.Name, ".")
			if s.custom == "" && v.Layer == bag.Override && isNumber == nil && !isAttribute {
				s.holder, s.custom = o, v.Name
			}
		}
	}
	return s
}

// realEdit is one kind of edit. Added and removed say whether it may add or remove bytes.
type realEdit struct {
	name           string
	added, removed bool
	change         func(*editor)
}

func realEdits(lvl *level.Level) []realEdit {
	s := subjectsOf(lvl)
	edits := []realEdit{{"add", true, false, func(e *editor) { e.note(e.Set(s.holder, "probe", "#10203040")) }}}
	if s.custom != "" {
		edits = append(edits, realEdit{"unset", false, true, func(e *editor) { e.note(e.Unset(s.holder, s.custom)) }})
	}
	if ending := path.Ext(lvl.Name()); ending != ".tmx" && ending != ".tmj" {
		return edits
	}
	edits = append(edits, realEdit{"spawn", true, false, func(e *editor) {
		e.spawn("/"+lvl.Root().Properties().Class().Name(), "objectgroup", level.Values{"name": "probes"})
		e.spawn("probes", "probe", level.Values{"x": "3", "y": "4.5", "note": "a\n<b>", "count": "2"})
	}}, realEdit{"duplicate a layer", true, false, func(e *editor) {
		for layer := range lvl.Children(lvl.Root()) {
			_, err := e.Duplicate(layer)
			e.note(err)
			break
		}
	}})
	if s.first == nil {
		return edits
	}
	edits = append(edits, realEdit{"set", true, true, func(e *editor) { e.note(e.Set(s.last, "x", "123.25")) }},
		realEdit{"duplicate", true, false, func(e *editor) {
			_, err := e.Duplicate(s.last)
			e.note(err)
		}})
	if s.instance != nil {
		edits = append(edits, realEdit{"push", false, false, func(e *editor) {
			e.note(e.Set(s.instance, "pushed", "5"))
			e.note(e.PushToTemplate(s.instance, "pushed"))
		}})
	}
	if s.first != s.last {
		edits = append(edits, realEdit{"move", true, true, func(e *editor) { e.note(e.Move(s.last, lvl.Parent(s.first), s.first)) }})
	}
	return append(edits, realEdit{"remove", false, true, func(e *editor) { e.note(e.Remove(s.first)) }})
}

var (
	counters = regexp.MustCompile(`(next(?:object|layer)id"?[:=]\s*"?)\d+`)
	blanks   = regexp.MustCompile(`\s+`)
)

// wantOwnBytes sees that an edit has changed one run of bytes, and the next ids.
func wantOwnBytes(t *testing.T, c realEdit, before, after string) {
	t.Helper()
	before, after = counters.ReplaceAllString(before, "$1"), counters.ReplaceAllString(after, "$1")
	if c.name == "move" {
		x, y := []byte(blanks.ReplaceAllString(before, "")), []byte(blanks.ReplaceAllString(after, ""))
		if slack := len("</objectgroup>"); len(x) > len(y)+slack || len(y) > len(x)+slack {
			t.Errorf("a move turns %d bytes into %d", len(x), len(y))
		}
		return
	}
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	// An element that gains its first child or loses its last changes its closing.
	const closing, number = len("/>"), len("-1234.567890123456")
	switch {
	case c.name == "set" && len(before) <= number && len(after) <= number:
	case c.name == "set", !c.added && len(after) > closing, !c.removed && len(before) > closing:
		t.Errorf("%s replaces %.200q with %.200q", c.name, before, after)
	}
}

func TestEditsToRealFilesChangeOnlyTheirOwnBytes(t *testing.T) {
	folder, names := corpusCopy(t, ".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj")
	count := 0
	for _, name := range names {
		t.Run(path.Base(name), func(t *testing.T) {
			lvl, original := openIn(t, folder, name), readIn(t, folder, name)
			for _, c := range realEdits(lvl) {
				count++
				edit(t, lvl, c.change)
				save(t, lvl)
				wantOwnBytes(t, c, original, readIn(t, folder, name))
				wantAsReported(t, lvl, openIn(t, folder, name))
				lvl.Blueprint().Undo()
				save(t, lvl)
				if readIn(t, folder, name) != original {
					t.Fatalf("undoing %s doesn't restore the file", c.name)
				}
			}
		})
	}
	t.Logf("%d edits in %d files", count, len(names))
}

func TestTiledReadsEditedRealMapsAsTheLevelDoes(t *testing.T) {
	needTiled(t)
	folder, names := corpusCopy(t, ".tmx", ".tmj")
	judged, compared := 0, 0
	for _, name := range names {
		t.Run(path.Base(name), func(t *testing.T) {
			lvl := openIn(t, folder, name)
			for _, c := range realEdits(lvl) {
				edit(t, lvl, c.change)
				save(t, lvl)
				m, err := export(t, filepath.Join(folder, name))
				if err != nil {
					t.Fatalf("after %s: %v", c.name, err)
				}
				v := judge(lvl, m)
				for _, fault := range v.faults[:min(len(v.faults), 5)] {
					t.Errorf("after %s: %s", c.name, fault)
				}
				judged, compared = judged+1, compared+v.compared
			}
		})
	}
	t.Logf("%d values after %d edits in %d maps", compared, judged, len(names))
}
