package level

import (
	"slices"

	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// This file has the order in which the game hears of an operation: first of what has
// left, then the hooks and the news of what has come, then those of what has changed.

// heard reports whether the game has anything that a change could reach.
func (l *Level) heard() bool { return l.tree.HasHooks() || l.audience.any() }

// publish ends a batch, and runs the hooks and listeners of what it has changed.
func (l *Level) publish(b *tree.Batch) {
	if l.heard() {
		outcome := b.End(l.audience.hasSinks())
		var changes []tree.Change
		for _, n := range outcome.Stayed {
			changes = append(changes, tree.Change{Node: n, Properties: b.Changed(n)})
		}
		l.announce(outcome.Left, outcome.Came, changes)
		l.audience.report(Moved, slices.DeleteFunc(outcome.Moved, func(n *node) bool { return !tree.Current.Has(n) }))
	}
	l.tree.Sweep()
}

// announce writes every bound field before it runs the first hook.
func (l *Level) announce(left, came []*node, changes []tree.Change) {
	for _, c := range changes {
		c.Node.Rec.Push(c.Properties)
	}
	l.audience.report(Removed, left)
	l.appear(came)
	for _, c := range changes {
		if tree.Current.Has(c.Node) { // an earlier hook may have removed it
			c.Node.Rec.Notify(c.Properties...)
		}
	}
}

// publishReset is publish for a batch that has rewound, after which every object's hook runs.
func (l *Level) publishReset(b *tree.Batch) {
	if !l.heard() {
		l.tree.Sweep()
		return
	}
	outcome := b.End(l.audience.hasSinks())
	l.audience.expect(outcome.Came)
	l.audience.report(Removed, outcome.Left)
	l.tree.Sweep()
	if l.tree.HasHooks() {
		l.runHooks(slices.Collect(tree.Current.Walk(l.tree.Root())), resetState)
	}
	l.audience.report(Added, outcome.Came)
	for i := 0; i < len(outcome.Stayed) && l.audience.hasListeners(); i++ {
		l.audience.changed(outcome.Stayed[i], b.Changed(outcome.Stayed[i]))
	}
}

func resetState(r *store.Record) {
	if o, ok := r.Self().(Resetter); ok {
		o.ResetState()
	}
}

// appear readies objects that have entered the current state.
func (l *Level) appear(nodes []*node) {
	l.audience.expect(nodes)
	l.runHooks(nodes, nil)
	l.audience.report(Added, nodes)
}

// runHooks writes all fields before the first hook, which may look at other objects,
// and passes over objects that an earlier hook removes. First, unless it is nil, is
// called before each hook.
func (l *Level) runHooks(nodes []*node, first func(*store.Record)) {
	for _, n := range nodes {
		n.Rec.Await()
		n.Rec.PushAll()
	}
	l.relink()
	for i := 0; i < len(nodes) && len(l.links.holders) > 0; i++ {
		l.warnOfLinks(nodes[i].Rec)
	}
	t := l.tree
	revision := t.Revision()
	for _, n := range nodes {
		r := n.Rec
		if disturbed := t != l.tree || t.Revision() != revision; disturbed && (r.Node() == nil || !tree.Current.Has(r.Node())) {
			continue
		}
		if first != nil {
			first(r)
		}
		r.Load()
	}
}

// sync turns what the game has assigned to bound fields into overrides, and
// brings the texts of pinned references up to date. No hook runs, since nothing that
// can be read through [Ref] or a field changes.
func (l *Level) sync() error {
	err := l.tree.SyncFields() // first, since an assignment ends a pin
	for _, outdated := range l.pins.Outdated(l.loader.Refs()) {
		r := outdated.From.Rec
		l.pins.Repin(outdated)
		changed := r.Store(outdated.Slot, store.Given(outdated.Text))
		r.Push(changed)
		l.audience.changed(outdated.From, changed)
	}
	return err
}
