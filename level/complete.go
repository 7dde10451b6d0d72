package level

import (
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// completion is one call of [documentHooks.Complete].
type completion struct {
	level    *Level
	decoded  *adapter
	elements map[*node]*Element
}

// complete lets the level's format give values to a subtree that an edit is about to add.
func (l *Level) complete(top, parent *node) error {
	decoded := adapterOf(l.loader.Main())
	if decoded == nil || decoded.hooks.Complete == nil || tree.FromPlay(parent) {
		return nil
	}
	c := completion{level: l, decoded: decoded, elements: map[*node]*Element{}}
	if err := decoded.hooks.Complete(c.subtree(top), l.elementOf(decoded, parent)); err != nil {
		for n := range top.Walk(0) {
			delete(l.copies, n)
		}
		return err
	}
	for n := range top.Walk(store.Inner) {
		c.takeProperties(n)
		c.takeInherited(n)
	}
	return nil
}

func (c *completion) element(n *node, r *store.Record) *Element {
	return c.decoded.newElement(c.level.copies[n].Draft(r))
}

// elementOf returns an object's element as it was decoded, or a new one without children.
func (l *Level) elementOf(decoded *adapter, n *node) *Element {
	if n.Is(store.InFile) {
		return decoded.entries[decoded.index(source.Handle(n.Start()))].Element
	}
	return decoded.newElement(l.copies[n].Draft(l.tree.Record(n, tree.Blueprint)))
}

func (c *completion) subtree(n *node) *Element {
	e := c.element(n, n.Rec)
	c.elements[n] = e
	for child := range n.Children(store.Inner) {
		e.Children = append(e.Children, c.subtree(child))
	}
	return e
}

// takeProperties makes a node's own values and text those of its element.
func (c *completion) takeProperties(n *node) {
	t, copied := n.Rec.Table(), c.level.copies[n]
	for _, before := range c.element(n, n.Rec).Properties {
		n.Rec.Put(t.Intern(before.Name), store.Override{})
	}
	copied.Text, copied.Fixed = c.elements[n].Text, nil
	for _, p := range c.elements[n].Properties {
		slot := t.Intern(p.Name)
		n.Rec.Put(slot, store.Given(p.Text))
		if !t.Saved(slot) {
			copied.Fixed = append(copied.Fixed, source.Value(p))
		}
	}
	c.level.copies[n] = copied
}

// takeInherited gives a node that is no duplicate the layers of its element.
func (c *completion) takeInherited(n *node) {
	e, copied := c.elements[n], c.level.copies[n]
	if e.extras.Original != nil {
		return
	}
	copied.Inherited = nil
	for _, from := range e.Inherited {
		copied.Inherited = append(copied.Inherited, from.layer())
	}
	load.Underlay(n, copied.Inherited)
	c.level.copies[n] = copied
}
