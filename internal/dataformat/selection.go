package dataformat

import (
	"strings"

	"github.com/propbag/propbag/internal/source"
)

// selection is the objects that an excerpt shows. With each, it has all that are around it.
type selection struct {
	*index
	shown map[int]bool
}

// shownFromRoot returns the objects that can't be rewritten by themselves, and those
// that decide how they are laid out.
func (p *pieces) shownFromRoot(changed []int) map[int]bool {
	s := selection{p.index, map[int]bool{}}
	lists := map[int]bool{}
	for _, i := range changed {
		e := p.edits[i]
		if e.deleted || len(e.next) > 0 || p.needsWriter(i) && (i == 0 || p.mayHaveComments(i)) {
			s.show(i)
		}
		if len(e.first)+len(e.last) > 0 {
			s.show(i)
			lists[i] = true
		}
		s.showMoved(e.first)
		s.showMoved(e.next)
		s.showMoved(e.last)
	}
	for i := range s.shown {
		if i > 0 {
			lists[int(p.objects[i].parent)] = true
		}
	}
	// A list's last item gives its indentation. A new item looks like the one before it, or the first.
	for parent := range lists {
		children := p.childrenOf(parent)
		for n, i := range children {
			if n == 0 || n == len(children)-1 || p.editAt(children[n+1]).deleted {
				s.show(i)
			}
		}
	}
	return s.shown
}

func (s selection) show(i int) {
	for ; i != noParent && !s.shown[i]; i = int(s.objects[i].parent) {
		s.shown[i] = true
	}
}

// showMoved shows all of each object that is moved, since its lines may be indented anew.
func (s selection) showMoved(drafts []source.Draft) {
	for _, d := range drafts {
		if d.Existing != 0 {
			top := s.find(d.Existing)
			for i := top; i < int(s.objects[top].after); i++ {
				s.show(i)
			}
		}
		s.showMoved(d.Children)
	}
}

// mayHaveComments looks at an object's text but for its children. A comment may need a
// line of its own, whose indentation depends on what is around the object.
func (p *pieces) mayHaveComments(i int) bool {
	hasMarker := func(text string) bool { return strings.Contains(text, "//") || strings.Contains(text, "/*") }
	own, children := p.span(i), p.childrenOf(i)
	if len(children) == 0 {
		return hasMarker(p.src.Text[own.Start:own.End])
	}
	first, last := p.span(children[0]), p.span(children[len(children)-1])
	return hasMarker(p.src.Text[own.Start:first.Start]) || hasMarker(p.src.Text[last.End:own.End])
}
