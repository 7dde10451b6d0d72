package level

import (
	"slices"

	"github.com/propbag/propbag/internal/tree"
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
// bound field is noticed by the next save, save game or update. A binary update
// notices it only if the field is replicated.
func (l *Level) OnChange(f func(Change)) (stop func()) {
	a, added := &l.audience, &listener{f}
	a.listeners = append(slices.Clip(a.listeners), added)
	return func() {
		a.listeners = slices.DeleteFunc(slices.Clone(a.listeners), func(other *listener) bool { return other == added })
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

// audience is a level's sinks and listeners.
type audience struct {
	sinks     []Sink
	listeners []*listener
	// unannounced has the objects that they are yet to hear of.
	unannounced map[*node]bool
}

func (a *audience) hasSinks() bool     { return len(a.sinks) > 0 }
func (a *audience) hasListeners() bool { return len(a.listeners) > 0 }
func (a *audience) any() bool          { return a.hasSinks() || a.hasListeners() }

func (a *audience) tell(c Change) {
	for _, listener := range a.listeners {
		listener.call(c)
	}
}

// changed tells listeners of an object's new values, if they know the object.
func (a *audience) changed(n *node, properties []string) {
	if a.hasListeners() && len(properties) > 0 && tree.Current.Has(n) && !a.unannounced[n] {
		a.tell(Change{Kind: Changed, Object: objectOf(n), Properties: properties})
	}
}

// expect notes objects that have entered the current state.
func (a *audience) expect(nodes []*node) {
	if !a.any() {
		return
	}
	if a.unannounced == nil {
		a.unannounced = map[*node]bool{}
	}
	for _, n := range nodes {
		a.unannounced[n] = true
	}
}

// report tells sinks and listeners. Of an object that came and went before they
// heard of it, it says nothing.
func (a *audience) report(kind ChangeKind, nodes []*node) {
	if !a.any() {
		return
	}
	for _, n := range nodes {
		isNews := a.unannounced[n] == (kind == Added)
		delete(a.unannounced, n)
		if isNews {
			a.reportOne(kind, n)
		}
	}
	if len(a.unannounced) == 0 {
		a.unannounced = nil
	}
}

// reportDeparture reports the removal of objects that have left some nodes for others, in another level.
func (a *audience) reportDeparture(left, reached []*node) {
	for i, n := range left {
		if !a.unannounced[n] {
			a.reportOne(Removed, reached[i])
		}
		delete(a.unannounced, n)
	}
}

func (a *audience) reportOne(kind ChangeKind, n *node) {
	o := objectOf(n)
	for _, sink := range a.sinks {
		switch {
		case sink.created == nil, sink.class != "" && !n.Rec.Table().Class.Is(sink.class):
		case kind == Added:
			sink.created(o)
		case kind == Removed:
			sink.removed(o)
		}
	}
	a.tell(Change{Kind: kind, Object: o})
}
