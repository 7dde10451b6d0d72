package level

import (
	"slices"

	"github.com/propbag/propbag/diag"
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

// checkSinks warns of a sink that a typo keeps from ever being called.
func (s *scene) checkSinks() {
	for _, sink := range s.level.options.Sinks {
		if c := sink.class; c != "" && s.schema.ofGame && s.schema.all[c] == nil && s.byClass[c] == nil && !s.schema.builtinClasses[c] {
			s.collector.Addf(diag.Position{}, diag.Warning, diag.UnknownClass, "a sink waits for %s", s.unknownClass(c))
		}
	}
}

func (l *Level) heard() bool { return len(l.options.Sinks)+len(l.listeners) > 0 }

// report tells sinks and listeners. Of an object that came and went before they
// heard of it, it says nothing.
func (l *Level) report(kind ChangeKind, nodes []*node) {
	if !l.heard() {
		return
	}
	for _, n := range nodes {
		unheard := l.unannounced[n]
		if delete(l.unannounced, n); unheard != (kind == Added) {
			continue
		}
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
	if len(l.unannounced) == 0 {
		l.unannounced = nil
	}
}

// expect notes objects that have entered the current state.
func (l *Level) expect(nodes []*node) {
	if !l.heard() {
		return
	}
	if l.unannounced == nil {
		l.unannounced = map[*node]bool{}
	}
	for _, n := range nodes {
		l.unannounced[n] = true
	}
}

// appear readies objects that have entered the current state.
func (l *Level) appear(nodes []*node) {
	l.expect(nodes)
	l.runHooks(nodes, false)
	l.report(Added, nodes)
}

// runHooks writes all fields before the first hook, which may look at other
// objects, and passes over objects that an earlier hook removes.
func (l *Level) runHooks(nodes []*node, reset bool) {
	for _, n := range nodes {
		n.Rec.Await()
		n.Rec.PushAll()
	}
	s := l.scene
	serial := s.serial
	for _, n := range nodes {
		if (s != l.scene || s.serial != serial) && (n.Rec.Node() == nil || !current(n.Rec.Node())) {
			continue
		}
		if reset {
			if r, ok := n.Rec.Self().(Resetter); ok {
				r.ResetState()
			}
		}
		n.Rec.Load()
	}
}
