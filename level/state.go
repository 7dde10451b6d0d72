package level

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
)

// Values are the properties of a new object, as text. "template" names its
// template, and for an object of class "instance", "file" names its prefab.
type Values map[string]string

// Spawn adds an object as the last child of parent, or with nil of the root, and
// runs its hook. It refuses what Set would, and then adds nothing.
func (l *Level) Spawn(parent Object, class string, values Values) (Object, error) {
	p, n, err := l.create(parent, class, values)
	if err != nil {
		return nil, err
	}
	s := l.scene
	s.sweep()
	s.link(n, p, nil)
	s.mark(n, store.Spawned, true)
	if s.lively || l.heard() {
		l.appear(slices.Collect(n.Walk(notCurrent)))
	}
	return objectOf(n), nil
}

// create returns the parent, and a new subtree that is not yet linked to it.
func (l *Level) create(parent Object, class string, values Values) (p, n *node, err error) {
	s := l.scene
	if p = s.root; parent != nil {
		if p, err = l.nodeOf(parent); err != nil {
			return nil, nil, err
		}
	}
	k, err := s.spawnable(class)
	if err != nil {
		return nil, nil, err
	}
	n = s.newNode(k.table.Plain(), true)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if k.instance && name == fileProperty { // undeclared, perhaps
			n.Rec.Put(k.table.Intern(name), store.Given(""))
		}
		slot, text, err := n.Rec.Prepare(name, values[name])
		if err != nil {
			return nil, nil, err
		}
		n.Rec.Put(slot, store.Given(text))
	}
	if err := s.complete(n, true); err != nil {
		return nil, nil, err
	}
	return p, n, s.fits(n, p, true)
}

// spawnable returns a class unless it can only be a typo: the game declares
// classes, but not this one, and no file has it either.
func (s *scene) spawnable(class string) (*kind, error) {
	_, known := s.declaredAs(class)
	if !known && s.schema.ofGame && s.byClass[class] == nil && !s.schema.builtinClasses[strings.ToLower(class)] {
		return nil, errors.New(s.unknownClass(class))
	}
	return s.kindFor(class)
}

// complete expands a new node's prefab, if it is an instance that names one.
func (s *scene) complete(n *node, embodied bool) error {
	if !s.kindOf(n).instance {
		return nil
	}
	n.Mark(store.Instance, true)
	path, err := n.Rec.TextOf(fileProperty)
	if err != nil || path == "" {
		return nil //nolint:nilerr // an instance need not have a file
	}
	p, err := s.fetch(path)
	if err == nil {
		s.instantiate(n, p.parts, func(part *part) *node { return s.newNode(part.shape, embodied) })
	}
	return err
}

// fits returns an error if a level with that subtree under parent could not be
// loaded again.
func (s *scene) fits(n, parent *node, adding bool) error {
	if isDirective(parent, n.Class()) {
		return fmt.Errorf("an object of class %s can't be here, where a file would take it for part of the instance", report.Quote(n.Class()))
	}
	limits, count, shift := s.level.options.Limits, s.count, parent.Depth()+1-n.Depth()
	for below := range n.Walk(0) {
		if count++; adding && count > limits.Objects {
			return fmt.Errorf("the level would have more than the limit of %d objects", limits.Objects)
		}
		if below.First == nil && below.Depth()+shift >= limits.Depth {
			return fmt.Errorf("the level would nest deeper than the limit of %d", limits.Depth)
		}
	}
	return nil
}

// link puts a new subtree into the tree.
func (s *scene) link(n, parent, before *node) {
	s.insert(n, parent, before)
	for below := range n.Walk(0) {
		s.count++
		s.names.refile(below)
	}
}

func (s *scene) insert(n, parent, before *node) {
	parent.Insert(n, before)
	s.ranks.linked(n)
	s.reshaped[parent] = true
	s.serial++
}

func (s *scene) unlink(n *node) {
	s.ranks.unlinking(n)
	s.reshaped[n.Parent] = true
	n.Unlink()
}

// mark puts a node into a state or takes it out.
func (s *scene) mark(n *node, m store.Mark, on bool) {
	n.Mark(m, on)
	s.ranks.marked(n)
	s.reshaped[n.Parent] = true
	s.serial++
	if m == store.Deleted {
		return
	}
	list := s.spawned
	if m == store.Removed {
		list = s.removed
	}
	if delete(list, n); on {
		list[n] = s.serial
	}
	if on && n.Is(store.Spawned) && n.Is(store.Removed) {
		s.trash = append(s.trash, n)
	}
	if s == s.level.scene { // and not one that a reload is preparing
		s.level.network.marked(n, m)
	}
}

// sweep unlinks what can never return, unless an iterator might be on it.
func (s *scene) sweep() {
	if len(s.trash) == 0 || s.level.walkers.Load() > 0 {
		return
	}
	for _, top := range s.trash {
		if top.Released() {
			continue
		}
		s.unlink(top)
		for n := range top.Walk(0) {
			s.count--
			s.names.unfile(n)
			s.level.network.forget(n.Rec)
			delete(s.level.pins, n.Rec)
			delete(s.ranks.parents, n)
			delete(s.identities, n)
			delete(s.journal, n)
			delete(s.spawned, n)
			delete(s.removed, n)
			delete(s.edited, n)
			delete(s.reshaped, n)
			delete(s.moved, n)
			delete(s.copies, n)
			n.Release()
		}
	}
	s.trash = nil
}

// Remove takes an object and all below it out of the current state. They can
// still be read, and [Level.Reset] returns those that are in the blueprint.
func (l *Level) Remove(o Object) error {
	n, err := l.removable(o)
	if err != nil {
		return err
	}
	var left []*node
	if l.heard() {
		left = slices.Collect(n.Walk(notCurrent))
	}
	l.scene.mark(n, store.Removed, true)
	l.report(Removed, left)
	l.scene.sweep()
	return nil
}

func (l *Level) removable(o Object) (*node, error) {
	n, err := l.nodeOf(o)
	if err == nil && n.Parent == nil {
		return nil, errors.New("the root can't be removed, moved or duplicated")
	}
	return n, err
}
