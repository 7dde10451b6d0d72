package level

import (
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/store"
)

// stampSpawned gives an object that an edit spawns a uid, if the level's file is stamped.
func (l *Level) stampSpawned(n *node) {
	if model := l.stampedObject(); model != nil && n.Rec.OwnText(store.UID) == "" {
		stamp(n, model.Rec.OwnText(store.UID))
	}
}

// stampCopy takes from a duplicate what says that it is its original.
func (l *Level) stampCopy(c *node) {
	if slot, known := c.Rec.Table().Find(store.FormerNames); known {
		c.Rec.Put(slot, store.Override{})
	}
	if uid := c.Rec.OwnText(store.UID); uid != "" {
		stamp(c, uid)
	}
	l.stampSpawned(c)
}

// stampedObject returns an object that shows the level's file to be stamped, or nil. That is
// the root, or where a format has no room on the root its first child.
func (l *Level) stampedObject() *node {
	root := l.tree.Root()
	if root.Rec.OwnText(store.UID) != "" {
		return root
	}
	if root.First != nil && root.First.Rec.OwnText(store.UID) != "" && !root.Rec.HasOverrides() && l.Format() != XML() {
		return root.First
	}
	return nil
}

// stamp gives a node that is not linked yet a new uid, of the kind that another has.
func stamp(n *node, like string) {
	t := n.Rec.Table()
	slot := t.Intern(store.UID)
	n.Rec.Put(slot, store.Given(match.NewUID(t.Property(slot), like)))
}
