package tiled

import (
	"fmt"
	"iter"
	"maps"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/level"
)

// targetIndex is a revision's elements as a tree of classes and names, in which a
// reference is followed by the level's own rules.
type targetIndex struct {
	tree     *tree.Tree
	tables   map[string]*store.Table
	nodes    map[*level.Element]*tree.Node
	elements map[*tree.Node]*level.Element
	named    []*tree.Node
}

// target returns the id of the object that one element's reference gives.
func (r *revision) target(from *level.Element, address string) (string, error) {
	if r.targets == nil {
		r.targets = r.indexTargets()
	}
	x := r.targets
	found := refs.Find(x.tree.View(tree.Current), x.nodes[from], address, false)
	if len(found) != 1 {
		return "", fmt.Errorf("%s is no single object of the map, and Tiled refers to objects by their ids", report.Quote(address))
	}
	e := x.elements[found[0]]
	number, isNumbered := r.ids.given[e]
	if !isNumbered {
		number, _ = parseID(ownValue(e, "id"))
	}
	if number == 0 || r.tagOf("objectgroup", e, r.basis(e)) != "object" {
		return "", fmt.Errorf("%s is no object with an id, and Tiled refers only to those", report.Quote(address))
	}
	return fmt.Sprint(number), nil
}

func (r *revision) indexTargets() *targetIndex {
	x := &targetIndex{tables: map[string]*store.Table{}, nodes: map[*level.Element]*tree.Node{}, elements: map[*tree.Node]*level.Element{}}
	x.tree = tree.New(x)
	root := x.add(r.root, r.main.Source)
	x.tree.Plant(tree.Loaded{Root: root, Count: len(x.nodes), Named: x.named})
	return x
}

func (x *targetIndex) add(e *level.Element, src *level.Source) *tree.Node {
	class := e.Class
	if game := src.Class(class); game != nil {
		class = game.Name()
	}
	if x.tables[class] == nil {
		x.tables[class] = store.NewTable(classdef.Define(nil, class, nil), true, nil, "")
	}
	record := new(store.Record)
	record.Reshape(x.tables[class].Plain())
	n := store.NewNode(record)
	x.nodes[e], x.elements[n] = n, e
	if name := nameOfElement(e); name != "" {
		record.Put(store.NameSlot, store.Given(name))
		x.named = append(x.named, n)
	}
	for _, child := range e.Children {
		n.Insert(x.add(child, src), nil)
	}
	return n
}

// nameOfElement returns an element's own name, or else its template's.
func nameOfElement(e *level.Element) string {
	name := ownValue(e, "name")
	for i := len(e.Inherited) - 1; i >= 0 && name == ""; i-- {
		name = ownValue(&level.Element{Properties: e.Inherited[i].Properties}, "name")
	}
	return name
}

func (x *targetIndex) Table(class string) *store.Table { return x.tables[class] }
func (x *targetIndex) Names() iter.Seq[string]         { return maps.Keys(x.tables) }
