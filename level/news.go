package level

import (
	"slices"

	"github.com/propbag/propbag/internal/store"
)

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
		if current(n) { // still
			n.Rec.Notify(changed[i]...)
		}
	}
	l.report(Moved, slices.DeleteFunc(distinct(w.moved), func(n *node) bool { return !current(n) }))
	l.scene.sweep()
}
