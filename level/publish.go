package level

import (
	"slices"

	"github.com/propbag/propbag/internal/reload"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// This file has the order in which the game hears of an operation: first of what has
// left, then the hooks and the news of what has come, then those of what has changed.

// heard reports whether the game has anything that a change could reach.
func (l *Level) heard() bool { return l.tree.HasHooks() || l.audience.any() }

// publish ends a batch, and runs the hooks and listeners of what it has changed.
func (l *Level) publish(b *tree.Batch, cause store.Cause) {
	if l.heard() {
		outcome := b.End(l.audience.hasSinks())
		var changes []tree.Change
		for _, n := range outcome.Stayed {
			changes = append(changes, tree.Change{Node: n, Properties: b.Changed(n)})
		}
		l.announce(outcome.Left, outcome.Came, changes, cause)
		l.audience.report(Moved, slices.DeleteFunc(outcome.Moved, func(n *node) bool { return !tree.Current.Has(n) }))
	}
	l.tree.Sweep()
}

func (h *host) RunningHooks() *store.RunningHooks { return &h.level.runningHooks }

// arrivalCause returns why the hook runs of an object that an operation brings.
func arrivalCause(operation store.Cause) store.Cause {
	switch operation {
	case store.ByChange:
		return store.BySpawn
	case store.ByReload:
		return store.ByLoad
	default:
		return operation
	}
}

// announce writes every bound field before it runs the first hook.
func (l *Level) announce(left, came []*node, changes []tree.Change, cause store.Cause) {
	for _, c := range changes {
		c.Node.Rec.Push(c.Properties)
	}
	l.audience.report(Removed, left)
	l.appear(came, arrivalCause(cause))
	for _, c := range changes {
		if tree.Current.Has(c.Node) { // an earlier hook may have removed it
			c.Node.Rec.NotifyOf(cause, c.Properties)
		}
	}
}

// announceReload also runs the hooks that have read a text, which the reload may have changed.
func (l *Level) announceReload(outcome reload.Outcome) {
	var readers []*store.Record
	if l.tree.HasHooks() {
		for n := range tree.Current.Walk(l.tree.Root()) {
			if n.Rec.ForgetTextRead() {
				readers = append(readers, n.Rec)
			}
		}
	}
	l.announce(outcome.Left, outcome.Came, outcome.Changed, store.ByReload)
	for _, r := range readers {
		if r.Node() != nil && tree.Current.Has(r.Node()) { // an earlier hook may have removed it
			r.RereadText()
		}
	}
}

// publishReset is publish for a batch that has rewound, after which every object's hook runs.
// Restored has the objects that a save game knows.
func (l *Level) publishReset(b *tree.Batch, restored map[*node]bool) {
	if !l.heard() {
		l.tree.Sweep()
		return
	}
	outcome := b.End(l.audience.hasSinks())
	l.audience.expect(outcome.Came)
	l.audience.report(Removed, outcome.Left)
	l.tree.Sweep()
	if l.tree.HasHooks() {
		l.resetStreamedOut(restored)
		nodes := b.Unfinished()
		if restored != nil || len(outcome.Left) > 0 && l.audience.any() { // more may have changed since the rewind
			nodes = slices.Collect(tree.Current.Walk(l.tree.Root()))
		}
		l.runHooks(nodes, resetState, func(n *node) store.Cause {
			if restored[n] {
				return store.ByRestore
			}
			return store.ByReset
		})
	}
	l.audience.report(Added, outcome.Came)
	for i := 0; i < len(outcome.Stayed) && l.audience.hasListeners(); i++ {
		l.audience.changed(outcome.Stayed[i], b.Changed(outcome.Stayed[i]))
	}
}

// resetStreamedOut readies the objects that a restore leaves streamed out, whose hooks run when they come in.
func (l *Level) resetStreamedOut(restored map[*node]bool) {
	for _, top := range l.tree.StreamedOut() {
		for _, n := range slices.Collect(tree.Current.Walk(top)) {
			n.Rec.Defer(restored[n])
			resetState(n.Rec)
		}
	}
}

func resetState(r *store.Record) {
	if o, ok := r.Self().(Resetter); ok {
		o.ResetState()
	}
}

// appear readies objects that have entered the current state.
func (l *Level) appear(nodes []*node, cause store.Cause) {
	l.audience.expect(nodes)
	unloaded := map[*node]bool{} // a patch has added these while they were streamed out
	for _, n := range nodes {
		if cause == store.ByRestore && n.Rec.Awaited() {
			unloaded[n] = true
		}
	}
	l.runHooks(nodes, nil, func(n *node) store.Cause {
		if unloaded[n] {
			return store.ByLoad
		}
		return cause
	})
	l.audience.report(Added, nodes)
}

// runHooks writes all fields before the first hook, which may look at other objects,
// and passes over objects that an earlier hook removes. First, unless it is nil, is
// called before each hook.
func (l *Level) runHooks(nodes []*node, first func(*store.Record), cause func(*node) store.Cause) {
	for _, n := range nodes {
		n.Rec.Await()
		n.Rec.PushAll()
	}
	l.relink()
	for _, n := range nodes {
		l.warnOfLinks(n.Rec)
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
		r.Load(cause(n))
	}
}

// sync turns what the game has assigned to bound fields into overrides, and
// brings the texts of pinned references up to date. No hook runs, since nothing that
// can be read through [Ref] or a field changes.
func (l *Level) sync() error {
	err := l.tree.SyncFields() // first, since an assignment ends a pin
	l.respellPins()
	return err
}

func (l *Level) respellPins() {
	for _, outdated := range l.pins.Outdated(l.loader.Refs()) {
		if held := l.pins.Held(outdated.Ref); outdated.Target == nil && held != nil && l.tree.Keeps(held) {
			continue // its object is only streamed out
		}
		r := outdated.From.Rec
		l.pins.Repin(outdated)
		changed := r.Store(outdated.Slot, store.Given(outdated.Text))
		r.Push(changed)
		l.audience.changed(outdated.From, changed)
	}
}
