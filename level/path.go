package level

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
)

func (s *scene) find(a address.Address) ([]*node, error) {
	found, failed := s.walkAddress(s.root, a)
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

// walkAddress follows an address from a scope, or an absolute one from the root.
// If nothing fits, it returns the number of the step that failed.
func (s *scene) walkAddress(scope *node, a address.Address) ([]*node, int) {
	if !a.Absolute {
		return follow(s, scope, a)
	}
	if first := a.Steps[0]; !names.Alike(first.Text, s.root.Class()) || first.Index > 1 {
		return nil, 0
	}
	a.Steps = a.Steps[1:]
	found, failed := follow(s, s.root, a)
	return found, failed + 1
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

func (s *scene) ofClass(parent *node, step address.Step) []*node {
	class := step.Text
	if s.byClass[class] == nil {
		class, _ = names.Match(class, maps.Keys(s.byClass))
	}
	k := s.byClass[class]
	if k == nil {
		return nil
	}
	if step.Index == 0 {
		return slices.DeleteFunc(slices.Collect(parent.Children(notCurrent)), func(n *node) bool { return n.Rec.Table() != k.table })
	}
	if n := s.ranks.nth(parent, k.table, step.Index); n != nil {
		return []*node{n}
	}
	return nil
}

func (s *scene) notFound(a address.Address, failed int) error {
	step, where := a.Steps[failed], ""
	if failed > 0 {
		where = " below " + address.Address{Absolute: a.Absolute, Steps: a.Steps[:failed]}.String()
	}
	var hint string
	switch {
	case a.Absolute && failed == 0:
		hint = "; the root is " + s.path(s.root)
	case !a.Absolute && step.Index == 0:
		hint = s.suggestName(step.Text)
	case s.byClass[step.Text] == nil:
		hint = diag.DidYouMean(step.Text, maps.Keys(s.byClass))
	}
	return fmt.Errorf("%w: %s%s%s", ErrNotFound, report.Quote(step.String()), diag.Printable(where), diag.Printable(hint))
}

func (s *scene) suggestName(name string) string {
	return diag.DidYouMean(name, func(yield func(string) bool) {
		for n := range s.root.Walk(notCurrent) {
			if other := nameOf(n); other != "" && !yield(other) {
				return
			}
		}
	})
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

func (s *scene) path(n *node) string {
	a := address.Address{Absolute: true}
	for ; n.Parent != nil; n = n.Parent {
		a.Steps = append(a.Steps, address.Step{Text: n.Class(), Index: s.ranks.rank(n)})
	}
	a.Steps = append(a.Steps, address.Step{Text: n.Class()})
	slices.Reverse(a.Steps)
	return a.String()
}

// blame puts an object's path before an error.
func (s *scene) blame(n *node, err error) error {
	return fmt.Errorf("%s: %w", diag.Printable(s.path(n)), err)
}
