package level

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/save"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Duplicate adds a copy of an object's blueprint, with all below it, right after
// it. Named objects get new names: "door" gives "door2".
func (e *Edit) Duplicate(o Object) (Object, error) {
	made, err := e.duplicateAll([]Object{o})
	if err != nil {
		return nil, err
	}
	return made[0], nil
}

// duplicateAll copies objects together: where one refers to another, its copy refers to the other's copy.
func (e *Edit) duplicateAll(objects []Object) ([]Object, error) {
	l, copies := e.level, map[*node]*node{}
	originals, err := e.separateBranches(objects)
	if err != nil {
		return nil, err
	}
	for _, n := range originals {
		e.copyTree(n, copies)
	}
	for original, c := range copies {
		if taken := l.takenFrom(original); taken.Original != 0 || len(taken.Text)+len(taken.Dangling)+len(taken.Fixed)+len(taken.Inherited) > 0 {
			l.copies[c] = taken
		}
	}
	for _, n := range originals {
		if err := l.complete(copies[n], n.Parent); err != nil {
			return nil, err
		}
	}
	if err := l.aimKeysAtCopies(copies); err != nil {
		return nil, err
	}
	var made []Object
	for _, n := range originals {
		top := copies[n]
		if err := l.loader.Fits(top, n.Parent); err != nil {
			return nil, err
		}
		e.references.BeforeCopy(n, copies)
		e.add(top, n.Parent, n.Next)
		made = append(made, objectOf(top))
	}
	return made, nil
}

// separateBranches returns the nodes of objects that can each be copied once.
func (e *Edit) separateBranches(objects []Object) ([]*node, error) {
	nodes, times := make([]*node, len(objects)), map[*node]int{}
	for i, o := range objects {
		n, err := e.ownBranch(o, "duplicated")
		if err != nil {
			return nil, err
		}
		if e.level.tree.HasPatches(n) {
			return nil, errors.New("an overlay changes this object, and a copy would take that into the level's file")
		}
		nodes[i] = n
		times[n]++
	}
	for _, n := range nodes {
		copied := 0
		for above := n; above != nil; above = above.Parent {
			copied += times[above]
		}
		if copied > 1 {
			return nil, fmt.Errorf("%s is given twice, or is below another of the objects", diag.Printable(e.level.tree.Path(n)))
		}
	}
	return nodes, nil
}

// takenFrom returns what a duplicate takes from an object's element.
func (l *Level) takenFrom(n *node) save.Copied {
	place := l.loader.PlaceOf(n)
	if place.File == nil {
		return l.copies[n]
	}
	var taken save.Copied
	if n.Is(store.InFile) {
		taken.Text, taken.Original = l.text(n), place.Tags[0]
	}
	for t, slot := n.Rec.Table(), store.Slot(0); int(slot) < t.Len(); slot++ {
		if t.Saved(slot) {
			continue
		}
		if a, ok := place.Find(t, slot); ok {
			taken.Fixed = append(taken.Fixed, source.Value{Name: t.Name(slot), Text: a.Text})
		}
	}
	if aimed := l.loader.Aimed()[n]; aimed != nil {
		taken.Dangling = aimed.Dangling
	}
	return taken
}

// copyTree returns an unlinked copy of a subtree's blueprint, and notes each node's copy.
func (e *Edit) copyTree(n *node, copies map[*node]*node) *node {
	blueprint := e.level.tree.Record(n, tree.Blueprint)
	c := e.level.loader.NewNode(blueprint.Shape())
	c.Rec.Adopt(blueprint)
	for _, m := range []store.Mark{store.Inner, store.Instance, store.Deleted} {
		c.Mark(m, n.Is(m))
	}
	if name := tree.Name(c); name != "" && !n.Is(store.Inner) {
		c.Rec.Put(store.NameSlot, store.Given(e.freshName(name)))
	}
	if !n.Is(store.Inner) {
		e.level.stampCopy(c)
	}
	copies[n] = c
	for child := range n.Children(store.Spawned) {
		if child.Is(store.Inner) || !child.Is(store.Deleted) {
			c.Insert(e.copyTree(child, copies), nil)
		}
	}
	return c
}

// freshName returns a name that no object has, not even one that play has removed.
func (e *Edit) freshName(name string) string {
	t, stem := e.level.tree, strings.TrimRight(name, "0123456789")
	number, _ := strconv.ParseInt(name[len(stem):], 10, 24)
	e.numbers[stem] = max(e.numbers[stem], int(number), 1)
	for {
		e.numbers[stem]++
		if fresh := stem + strconv.Itoa(e.numbers[stem]); len(t.View(tree.Either).Named(t.Root(), fresh)) == 0 {
			return fresh
		}
	}
}
