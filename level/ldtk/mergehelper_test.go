package ldtk_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

func mergeOf(name, base, ours, theirs string) *level.Merged {
	return must(level.Merge(name, []byte(base), []byte(ours), []byte(theirs), quiet()))
}

// settled returns the result if one side has its way in every conflict.
func settled(m *level.Merged, side level.Side) string {
	for i := range m.Conflicts {
		m.Conflicts[i].Choice = side
	}
	return string(must(m.Bytes()))
}

func cleanMerge(t *testing.T, name, base, ours, theirs string) string {
	t.Helper()
	m := mergeOf(name, base, ours, theirs)
	if len(m.Conflicts) > 0 || strings.Contains(m.Notes.Error(), "by lines") {
		t.Fatalf("the merge has the conflicts %v and the notes %v", m.Conflicts, m.Notes)
	}
	return string(must(m.Bytes()))
}

// wantConflict wants one conflict, with some words.
func wantConflict(t *testing.T, m *level.Merged, want string) {
	t.Helper()
	if len(m.Conflicts) != 1 || !strings.Contains(m.Conflicts[0].String(), want) {
		t.Fatalf("the conflicts are %v, with the notes %v; want one with %q", m.Conflicts, m.Notes, want)
	}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	if from := max(at-120, 0); got != want {
		t.Errorf("the text differs at byte %d:\n%.240q, want\n%.240q", at, got[from:], want[from:])
	}
}

// edited returns the files after a change through the library.
func (f files) edited(t *testing.T, name string, c change) files {
	t.Helper()
	lvl := f.load(t, name)
	c.apply(t, lvl)
	return f.saved(t, lvl)
}

// mergedWith merges each file, and wants no conflict.
func (f files) mergedWith(t *testing.T, ours, theirs files) files {
	t.Helper()
	merged := maps.Clone(f)
	for _, name := range slices.Concat(f.changedIn(ours), f.changedIn(theirs)) {
		merged[name] = cleanMerge(t, name, f[name], ours[name], theirs[name])
	}
	return merged
}

// doc is a JSON object, for the edits that only LDtk makes.
type doc map[string]any

func parsed[T any](text string) (value T) {
	must(0, json.Unmarshal([]byte(text), &value))
	return value
}

// redone returns a project after some edits, minified.
func redone(text string, edits ...func(doc)) string {
	project := parsed[doc](text)
	for _, edit := range edits {
		edit(project)
	}
	return string(must(json.Marshal(project)))
}

func (d doc) list(key string) (items []doc) {
	list, _ := d[key].([]any)
	for _, item := range list {
		object, _ := item.(map[string]any)
		items = append(items, object)
	}
	return items
}

func (d doc) defs() doc {
	defs, _ := d["defs"].(map[string]any)
	return defs
}

// each visits every object, in no order.
func (d doc) each(visit func(doc)) {
	visit(d)
	for key, value := range d {
		children := d.list(key)
		if object, ok := value.(map[string]any); ok {
			children = []doc{object}
		}
		for _, child := range children {
			child.each(visit)
		}
	}
}

// find returns the object with an iid, or the definition or level with an identifier.
func (d doc) find(name string) (found doc) {
	d.each(func(o doc) {
		if o["iid"] == name || o["identifier"] == name && o["uid"] != nil {
			found = o
		}
	})
	return found
}

// put takes the members of a JSON object, without its braces.
func (d doc) put(members string) { maps.Copy(d, parsed[doc]("{"+members+"}")) }

func (d doc) add(key, item string) {
	list, _ := d[key].([]any)
	d[key] = append(list, parsed[any](item))
}

// drop removes the items that have a key with a value from all lists.
func (d doc) drop(key string, value any) {
	d.each(func(o doc) {
		for name, member := range o {
			if list, ok := member.([]any); ok {
				o[name] = slices.DeleteFunc(list, func(item any) bool {
					object, _ := item.(map[string]any)
					return object[key] == value
				})
			}
		}
	})
}

func putIn(name, members string) func(doc) { return func(d doc) { d.find(name).put(members) } }
