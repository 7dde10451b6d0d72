package history

import (
	"strings"

	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Rebasing is a reload that is planned, and has not moved any object yet.
type Rebasing struct {
	Old, Fresh *tree.Tree
	// Partners has the fresh node of each old one that stays.
	Partners map[*tree.Node]*tree.Node
	// Other rebases a step that another package has made. It returns nil for one that is void.
	Other func(s Step, done bool) Step
}

// Subjects returns the nodes that some edit, done or undone, adds or removes.
func (h *History) Subjects() map[*tree.Node]bool {
	nodes := map[*tree.Node]bool{}
	h.Has(func(s Step) bool {
		if subject := s.Subject(); subject.Verb == Adds || subject.Verb == Removes {
			nodes[subject.Node] = true
		}
		return false
	})
	return nodes
}

// Rebase aims every step at the fresh tree. It drops those whose objects are gone, and
// the edits that have no step left.
func (h *History) Rebase(r Rebasing) {
	count := len(h.done)
	h.done, h.undone = r.edits(h.done, true), r.edits(h.undone, false)
	if len(h.done) < count {
		h.gesture = "" // the edit that it belongs to may be gone
	}
}

func (r Rebasing) edits(edits []entry, done bool) []entry {
	var kept []entry
	for _, e := range edits {
		e.Edit = r.edit(e.Edit, done)
		if len(e.Edit) > 0 {
			kept = append(kept, e)
		}
	}
	return kept
}

func (r Rebasing) edit(e Edit, done bool) Edit {
	var kept Edit
	for _, old := range e {
		var s Step
		if own, ok := old.(rebaser); ok {
			s = own.rebase(r, done)
		} else if s = r.Other(old, done); s == nil && !done {
			return nil // the rest of a push would take a value from its object, and put it nowhere
		}
		if s != nil {
			kept = append(kept, s)
		}
	}
	return kept
}

type rebaser interface {
	rebase(r Rebasing, done bool) Step
}

func (s *setValue) rebase(r Rebasing, _ bool) Step {
	n := r.Partners[s.node]
	if n == nil {
		return nil
	}
	moved := &setValue{
		node: n, slot: n.Rec.Table().Intern(s.node.Rec.Table().Name(s.slot)), scope: s.scope, addsItem: s.addsItem,
		after: detached(s.after), designed: detached(s.designed), played: detached(s.played), resets: -1,
	}
	if s.resets == r.Old.Resets() {
		moved.resets = r.Fresh.Resets()
	}
	return moved
}

// detached returns an override that doesn't keep the old file's text alive.
func detached(o store.Override) store.Override {
	o.Text = strings.Clone(o.Text)
	return o
}

// isBack reports whether the changed file has an object that was hidden.
func (r Rebasing) isBack(old *tree.Node) bool {
	return old.Is(store.Deleted) && !r.Partners[old].Is(store.Deleted)
}

func (s remove) rebase(r Rebasing, done bool) Step {
	if r.Partners[s.node] == nil || done && r.isBack(s.node) {
		return nil
	}
	return remove{r.Partners[s.node]}
}

func (a add) rebase(r Rebasing, done bool) Step {
	n := r.Partners[a.node]
	if n == nil || !done && r.isBack(a.node) {
		return nil
	}
	at, found := a.at.Among(r.Partners)
	if !found {
		at = tree.SpotBefore(n.Parent, n, n)
	}
	return add{n, at}
}

func (m *move) rebase(r Rebasing, _ bool) Step {
	other, found := m.other.Among(r.Partners)
	if r.Partners[m.node] == nil || !found {
		return nil
	}
	return Move(r.Partners[m.node], other)
}
