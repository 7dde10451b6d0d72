package tree

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
)

// Errors of an address that doesn't give one object.
var (
	ErrNotFound  = errors.New("no such object")
	ErrAmbiguous = errors.New("ambiguous address")
)

// Addressable is a set of objects in which the steps of an address can be taken.
type Addressable interface {
	Named(scope *Node, name string) []*Node
	OfClass(parent *Node, step address.Step) []*Node
}

// Follow takes each step of an address from a scope. If nothing fits, it returns
// the index of the step that failed.
func Follow(in Addressable, scope *Node, a address.Address) (found []*Node, failed int) {
	found = []*Node{scope}
	for i, step := range a.Steps {
		var next []*Node
		for _, n := range found {
			var fits []*Node
			if a.Absolute || step.Index > 0 {
				fits = in.OfClass(n, step)
			}
			if len(fits) == 0 && step.Index == 0 {
				fits = in.Named(n, step.Text)
			}
			next = append(next, fits...)
		}
		if len(next) == 0 {
			return nil, i
		}
		if len(found) > 1 {
			next = Distinct(next)
		}
		found = next
	}
	return found, 0
}

// Distinct removes each node that a list has had before.
func Distinct(nodes []*Node) []*Node {
	seen := make(map[*Node]bool, len(nodes))
	return slices.DeleteFunc(nodes, func(n *Node) bool {
		repeated := seen[n]
		seen[n] = true
		return repeated
	})
}

// Find returns the current objects at an address, in no order. Finding none is an error.
func (t *Tree) Find(a address.Address) ([]*Node, error) {
	found, failed := t.View(Current).Find(t.root, a)
	if len(found) > 0 {
		return found, nil
	}
	step := a.Steps[failed]
	e := &missingError{what: report.Quote(step.String()), name: step.Text}
	if failed > 0 {
		e.what += " below " + address.Address{Absolute: a.Absolute, Steps: a.Steps[:failed]}.String()
	}
	switch {
	case a.Absolute && failed == 0:
		e.what += "; the root is " + t.Path(t.root)
	case !a.Absolute && step.Index == 0:
		e.candidates = t.knownNames()
	case t.classes.Table(step.Text) == nil:
		e.candidates = slices.Collect(t.classes.Names())
	}
	return nil, e
}

// Single returns nil if an address has found one object, and otherwise an error
// that suggests a name or lists the paths of the several.
func (t *Tree) Single(at string, found []*Node) error {
	switch len(found) {
	case 0:
		return &missingError{report.Quote(at), at, t.knownNames()}
	case 1:
		return nil
	}
	const shown = 10
	var paths []string
	for _, n := range t.InOrder(found)[:min(len(found), shown)] {
		paths = append(paths, diag.Printable(t.Path(n)))
	}
	if len(found) > shown {
		paths = append(paths, fmt.Sprintf("and %d more", len(found)-shown))
	}
	return fmt.Errorf("%w: %s fits %d objects: %s", ErrAmbiguous, report.Quote(at), len(found), strings.Join(paths, ", "))
}

// missingError words its suggestion only when asked, since a game may look for
// an absent object in every frame.
type missingError struct {
	what, name string
	candidates []string
}

func (e *missingError) Error() string {
	return fmt.Sprintf("%v: %s", ErrNotFound, diag.Printable(e.what+diag.DidYouMean(e.name, slices.Values(e.candidates))))
}

func (*missingError) Unwrap() error { return ErrNotFound }

// nameList is the names that a suggestion picks from. A large level renews it
// only now and then, so that a miss costs no more than a hit.
type nameList struct {
	mu       sync.Mutex
	revision int
	names    []string
}

func (t *Tree) knownNames() []string {
	list, revision := &t.suggestions, t.revision+t.names.revision
	list.mu.Lock()
	defer list.mu.Unlock()
	if list.names == nil || revision-list.revision > t.count/64 {
		list.names, list.revision = []string{}, revision
		for n := range Current.Walk(t.root) {
			if name := Name(n); name != "" {
				list.names = append(list.names, name)
			}
		}
	}
	return list.names
}

// Path returns a node's address by class and place in the current state.
func (t *Tree) Path(n *Node) string { return t.View(Current).Path(n) }

// blame puts an object's path before an error.
func (t *Tree) blame(n *Node, err error) error {
	return fmt.Errorf("%s: %w", diag.Printable(t.Path(n)), err)
}

// InOrder returns nodes of the tree in document order.
func (t *Tree) InOrder(nodes []*Node) []*Node {
	if len(nodes) < 2 {
		return nodes
	}
	allInFile := !slices.ContainsFunc(nodes, func(n *Node) bool { return !n.Is(store.InFile) })
	if allInFile && t.inFileOrder && len(t.moved) == 0 {
		return slices.SortedFunc(slices.Values(nodes), func(a, b *Node) int { return a.Start() - b.Start() })
	}
	// Wanted has the nodes as true and their ancestors as false. No other branch is entered.
	wanted := make(map[*Node]bool, len(nodes))
	for _, n := range nodes {
		wanted[n] = true
		for above := n.Parent; above != nil; above = above.Parent {
			if _, seen := wanted[above]; seen {
				break
			}
			wanted[above] = false
		}
	}
	ordered := make([]*Node, 0, len(nodes))
	for n := t.root; n != nil; {
		itself, leadsToOne := wanted[n]
		if itself {
			ordered = append(ordered, n)
		}
		if leadsToOne && n.First != nil {
			n = n.First
		} else {
			n = n.After(t.root)
		}
	}
	return ordered
}
