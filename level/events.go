package level

import (
	"slices"

	"github.com/propbag/propbag/internal/store"
)

// ChangeKind says what happened to an object.
type ChangeKind uint8

// The kinds of [Change].
const (
	Changed ChangeKind = iota // effective values changed
	Added                     // it was spawned, or has returned
	Removed                   // it left the current state
	Moved                     // it has another parent or place
)

// Change is news of one object. Each object of an added or removed subtree has its own.
type Change struct {
	Kind   ChangeKind
	Object Object
	// Properties names what changed. Don't modify it.
	Properties []string
}

type listener struct{ call func(Change) }

// OnChange calls f after each change to the level, on the goroutine that made it
// and after the object's hook, until stop is called. What the game assigns to a
// bound field is noticed by the next save, save game or update.
func (l *Level) OnChange(f func(Change)) (stop func()) {
	added := &listener{f}
	l.listeners = append(slices.Clip(l.listeners), added)
	return func() {
		l.listeners = slices.DeleteFunc(slices.Clone(l.listeners), func(other *listener) bool { return other == added })
	}
}

func (l *Level) tell(c Change) {
	for _, listener := range l.listeners {
		listener.call(c)
	}
}

// Sink is told of objects as they come and go. [On] makes one.
type Sink struct {
	class            string
	created, removed func(Object)
}

// On returns a sink for the objects that are a T, and whose class is or derives
// from class. An empty class fits all. Either function may be nil.
//
// Objects are reported in document order, and after their hooks have run.
func On[T any](class string, created, removed func(T)) Sink {
	typed := func(f func(T)) func(Object) {
		return func(o Object) {
			if t, ok := o.(T); ok && f != nil {
				f(t)
			}
		}
	}
	return Sink{class, typed(created), typed(removed)}
}

func (l *Level) report(kind ChangeKind, nodes []*node) {
	if len(l.options.Sinks)+len(l.listeners) == 0 {
		return
	}
	for _, n := range nodes {
		o := objectOf(n)
		for _, sink := range l.options.Sinks {
			switch {
			case sink.created == nil, sink.class != "" && !n.Rec.Table().Class.Is(sink.class):
			case kind == Added:
				sink.created(o)
			case kind == Removed:
				sink.removed(o)
			}
		}
		l.tell(Change{Kind: kind, Object: o})
	}
}

// appear readies objects that have entered the current state. All fields are
// written before any hook runs, so that a hook may look at other objects.
func (l *Level) appear(nodes []*node) {
	for _, n := range nodes {
		n.Rec.PushAll()
	}
	for _, n := range nodes {
		n.Rec.Load()
	}
	l.report(Added, nodes)
}

// news gathers what an operation of many steps changes, so that hooks and
// listeners hear only of the outcome.
type news struct {
	level  *Level
	before map[*node]*store.Record
	was    map[*node]bool // current, when the operation began
	order  []*node
	moved  []*node
	// scattered is true if order may not be document order.
	scattered bool
}

func (l *Level) news() *news {
	return &news{level: l, before: map[*node]*store.Record{}, was: map[*node]bool{}}
}

func (w *news) note(n *node) {
	if _, seen := w.was[n]; !seen {
		w.was[n], w.order = current(n), append(w.order, n)
	}
}

// touching precedes a change of a node's values.
func (w *news) touching(n *node) {
	if w.before[n] == nil {
		_ = n.Rec.Sync() // a field that has no text is about to be overwritten, or else is left alone
		w.before[n] = n.Rec.Snapshot()
		w.note(n)
	}
}

// put changes an override in the current state.
func (w *news) put(n *node, slot store.Slot, o store.Override) {
	w.touching(n)
	n.Rec.Push(n.Rec.Store(slot, o))
}

// mark sets or clears one of the marks that keep a subtree out of the current state.
func (w *news) mark(n *node, m store.Mark, on bool) {
	w.scattered = w.scattered || len(w.order) > 0
	for below := range n.Walk(notCurrent) {
		w.note(below)
	}
	w.level.scene.mark(n, m, on)
}

// sort returns the nodes that left, that came, and that stayed.
func (w *news) sort() (left, came, stayed []*node) {
	if w.scattered && len(w.level.options.Sinks) > 0 {
		w.order = w.level.scene.inOrder(w.order)
	}
	for _, n := range w.order {
		switch is := current(n); {
		case is && w.was[n]:
			stayed = append(stayed, n)
		case is:
			came = append(came, n)
		case w.was[n]:
			left = append(left, n)
		}
	}
	return left, came, stayed
}

func (w *news) publish() {
	l := w.level
	left, came, stayed := w.sort()
	changed := make([][]string, len(stayed))
	for i, n := range stayed {
		if before := w.before[n]; before != nil {
			changed[i] = store.Differences(before, n.Rec)
			n.Rec.Push(changed[i])
		}
	}
	l.report(Removed, left)
	l.appear(came)
	for i, n := range stayed {
		n.Rec.Notify(changed[i]...)
	}
	l.report(Moved, slices.DeleteFunc(distinct(w.moved), func(n *node) bool { return !current(n) }))
	l.scene.sweep()
}
