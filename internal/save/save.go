// Package save compares a level with the file that it was loaded from. It takes either the
// blueprint or the current state, and lists the changes that would make the file say the same. Any
// format can apply that list. The package never changes the level.
package save

import (
	"slices"

	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Level is a state of a level, and its file.
type Level struct {
	Tree     *tree.Tree
	State    tree.State
	Document source.Document
	Aimed    prefab.Aimed
	// Parameters has the file's <parameter> elements, which are no objects.
	Parameters []prefab.Declaration
	// Copies has what each duplicate took from its original's element.
	Copies map[*tree.Node]Copied
	// PrefabsChanged is true if values have been pushed into other files, so that what the
	// directives say of their targets may be out of date.
	PrefabsChanged bool
	// StandIns has records to write in place of some objects' own.
	StandIns map[*tree.Node]*store.Record
}

// Copied is what a duplicate takes from its original's element, and is no override.
type Copied struct {
	Text string
	// Dangling has an instance's directives that found no target.
	Dangling []source.Handle
	// Fixed has the read-only and transient values that the file gave the original.
	Fixed []source.Value
	// Original and Inherited are those of the object's [source.Draft].
	Original  source.Handle
	Inherited []*source.Layer
}

// Revise returns the level's file as the state has it.
func Revise(l Level) source.Revision {
	p := planner{Level: l, file: l.Document.Reader(), found: map[store.Slot]source.Attr{}, models: prefab.Models{}}
	instances := map[*tree.Node]bool{}
	values := func(n *tree.Node) {
		if n.Is(store.InFile) {
			p.reviseAttrs([]source.Handle{handleOf(n)}, p.record(n))
		} else if n.Is(store.Inner) {
			instances[outermostInstance(n)] = true
		}
	}
	inFileOrder := func(a, b *tree.Node) int { return a.Start() - b.Start() } // so that the patches come sorted
	for _, n := range slices.SortedFunc(l.Tree.Changed(l.State), inFileOrder) {
		values(n)
	}
	for n := range l.StandIns {
		if !l.Tree.HasChanged(n, l.State) {
			values(n)
		}
	}
	for n := range l.Tree.Rearranged() {
		if n.Is(store.Inner | store.Instance) {
			instances[outermostInstance(n)] = true
		} else if n.Is(store.InFile) {
			p.arrange(n, []source.Handle{handleOf(n)}, p.file.Children(handleOf(n)), nil)
		}
	}
	if l.PrefabsChanged {
		for n, aimed := range l.Aimed {
			if len(aimed.Described) > 0 {
				instances[outermostInstance(n)] = true
			}
		}
	}
	for n := range instances {
		if n.Is(store.InFile) {
			p.reviseInstance(n)
		}
	}
	return p.file.Revise(p.changes)
}

type planner struct {
	Level
	file    source.Reader
	changes []source.Change
	models  prefab.Models
	// found has the attributes that the last call of reviseAttrs has left, by slot.
	found map[store.Slot]source.Attr
}

func (p *planner) add(c source.Change) { p.changes = append(p.changes, c) }

func (p *planner) delete(element source.Handle) {
	p.add(source.Change{Op: source.Delete, Element: element})
}

func handleOf(n *tree.Node) source.Handle { return source.Handle(n.Start()) }

// outermostInstance returns the instance in the level's own file that brought n, or n itself.
func outermostInstance(n *tree.Node) *tree.Node {
	for n.Is(store.Inner) {
		n = n.Parent
	}
	return n
}

func (p *planner) record(n *tree.Node) *store.Record {
	if r := p.StandIns[n]; r != nil {
		return p.Tree.Unpatched(n, r)
	}
	return p.Tree.Unpatched(n, p.Tree.Record(n, p.State))
}

// reviseAttrs makes the attributes of some tags say what a record's overrides do.
// New ones go on the last tag.
func (p *planner) reviseAttrs(tags []source.Handle, r *store.Record) {
	clear(p.found)
	if len(tags) == 0 {
		return
	}
	t := r.Table()
	for _, tag := range tags {
		attrs := p.file.Attrs(tag)
		for _, a := range attrs {
			slot, _ := t.LookupOn(attrs, a.Name)
			if t.Saved(slot) && r.Own(slot).State != store.Present {
				p.add(source.Change{Op: source.DeleteAttr, Element: tag, Attr: a.At})
			} else if a.Name == t.Name(slot) || p.found[slot].Name != t.Name(slot) {
				p.found[slot] = a
			}
		}
	}
	for slot, o := range r.Overrides() {
		if o.State != store.Present || !t.Saved(slot) {
			continue
		}
		if a, ok := p.found[slot]; !ok {
			p.add(source.Change{Op: source.AddAttr, Element: tags[len(tags)-1], Name: t.Name(slot), Text: o.Text})
		} else if a.Text != o.Text {
			p.add(source.Change{Op: source.SetAttr, Element: tagOf(a, tags), Attr: a.At, Text: o.Text})
		}
	}
}

// tagOf returns the one of some tags, which are in order, that has an attribute.
func tagOf(a source.Attr, tags []source.Handle) source.Handle {
	i := len(tags) - 1
	for tags[i] > a.At {
		i--
	}
	return tags[i]
}

// written returns those of a record's overrides in some state that a file holds.
func written(r *store.Record, state store.State) []source.Value {
	var list []source.Value
	for slot, o := range r.Overrides() {
		if o.State == state && r.Table().Saved(slot) {
			list = append(list, source.Value{Name: r.Table().Name(slot), Text: o.Text})
		}
	}
	return list
}
