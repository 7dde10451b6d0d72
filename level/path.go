package level

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
)

func (s *scene) find(a address.Address) ([]*node, error) {
	found, failed := s.now().walkAddress(s.root, a)
	if len(found) == 0 {
		return nil, s.notFound(a, failed)
	}
	if last := a.Steps[len(a.Steps)-1]; !a.Absolute && last.Index == 0 && len(found) == 1 && nameOf(found[0]) != last.Text {
		s.level.reporter.Once("", "", "spelling of "+last.Text, func() diag.Diagnostic {
			return diag.Diagnostic{
				Pos: s.elementOf(found[0]).start(), Severity: diag.Note, Code: diag.Spelling,
				Message: fmt.Sprintf("name %s is taken as %s", report.Quote(last.Text), report.Quote(nameOf(found[0]))),
			}
		})
	}
	return found, nil
}

// view is a tree in which addresses can be followed.
type view interface {
	named(scope *node, name string) []*node
	ofClass(parent *node, step address.Step) []*node
}

func follow(v view, scope *node, a address.Address) ([]*node, int) {
	found := []*node{scope}
	for i, step := range a.Steps {
		var next []*node
		for _, n := range found {
			var fits []*node
			if a.Absolute || step.Index > 0 {
				fits = v.ofClass(n, step)
			}
			if len(fits) == 0 && step.Index == 0 {
				fits = v.named(n, step.Text)
			}
			next = append(next, fits...)
		}
		if len(found) > 1 {
			next = distinct(next)
		}
		if found = next; len(found) == 0 {
			return nil, i
		}
	}
	return found, 0
}

func distinct(nodes []*node) []*node {
	seen := make(map[*node]bool, len(nodes))
	return slices.DeleteFunc(nodes, func(n *node) bool {
		repeated := seen[n]
		seen[n] = true
		return repeated
	})
}

// missingError words its suggestion only when asked, since a game may look for
// an absent object in every frame.
type missingError struct {
	what, name string
	names      []string
}

func (e *missingError) Error() string {
	return fmt.Sprintf("%v: %s", ErrNotFound, diag.Printable(e.what+diag.DidYouMean(e.name, slices.Values(e.names))))
}

func (*missingError) Unwrap() error { return ErrNotFound }

func (s *scene) notFound(a address.Address, failed int) error {
	step := a.Steps[failed]
	e := &missingError{what: report.Quote(step.String()), name: step.Text}
	if failed > 0 {
		e.what += " below " + address.Address{Absolute: a.Absolute, Steps: a.Steps[:failed]}.String()
	}
	switch {
	case a.Absolute && failed == 0:
		e.what += "; the root is " + s.path(s.root)
	case !a.Absolute && step.Index == 0:
		e.names = s.knownNames()
	case s.byClass[step.Text] == nil:
		e.names = slices.Collect(maps.Keys(s.byClass))
	}
	return e
}

// single returns an error that lists the paths of several objects.
func (s *scene) single(at string, found []*node) error {
	if len(found) == 1 {
		return nil
	}
	const shown = 10
	var paths []string
	for _, n := range s.inOrder(found)[:min(len(found), shown)] {
		paths = append(paths, diag.Printable(s.path(n)))
	}
	if len(found) > shown {
		paths = append(paths, fmt.Sprintf("and %d more", len(found)-shown))
	}
	return fmt.Errorf("%w: %s fits %d objects: %s", ErrAmbiguous, report.Quote(at), len(found), strings.Join(paths, ", "))
}

// inOrder returns nodes of the tree in document order.
func (s *scene) inOrder(nodes []*node) []*node {
	if len(nodes) < 2 {
		return nodes
	}
	if len(s.moved)+len(s.main.directives) == 0 && !slices.ContainsFunc(nodes, func(n *node) bool { return !n.Is(store.InFile) }) {
		return slices.SortedFunc(slices.Values(nodes), func(a, b *node) int { return a.Start() - b.Start() })
	}
	// Only the branches that lead to one of the nodes are entered.
	wanted := make(map[*node]bool, len(nodes))
	for _, n := range nodes {
		wanted[n] = true
		for p := n.Parent; p != nil; p = p.Parent {
			if _, seen := wanted[p]; seen {
				break
			}
			wanted[p] = false
		}
	}
	ordered := make([]*node, 0, len(nodes))
	for n := s.root; n != nil; {
		itself, leads := wanted[n]
		if itself {
			ordered = append(ordered, n)
		}
		if leads && n.First != nil {
			n = n.First
		} else {
			n = n.After(s.root)
		}
	}
	return ordered
}

func (s *scene) path(n *node) string { return s.now().path(n) }

// blame puts an object's path before an error.
func (s *scene) blame(n *node, err error) error {
	return fmt.Errorf("%s: %w", diag.Printable(s.path(n)), err)
}
