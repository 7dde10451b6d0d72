package tiled

import (
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// typoKey is the name of a custom property on things of a class.
type typoKey struct {
	class *class
	name  string
}

// mostTypoHints bounds the searches for a likely member, each of which reads all members.
const mostTypoHints = 1000

// noteTypos notes each custom property that is nearly a member of the thing's class in the
// project. Tiled allows any other, so those pass.
func (r *reader) noteTypos(t thing, sheets []*sheet) {
	c := r.types.classFor(t.class, t.kind.use)
	if c == nil {
		return
	}
	for _, s := range sheets {
		if s.layer == bag.Default || s.checkedFor == c {
			continue
		}
		s.checkedFor = c
		for _, p := range s.custom {
			// One that stands beside the member is meant to differ from it.
			member := r.likelyMember(c, p.name)
			if _, hasBoth := s.roots[member]; member != "" && !hasBoth {
				r.note(p.pos, diag.UnknownProperty, "the project's class %s has no member %s; did you mean %s?",
					report.Quote(c.name), report.Quote(p.name), report.Quote(member))
			}
		}
	}
}

// likelyMember returns the member that a name is a typo of, or "". Names that differ only
// in a number at the end, such as key and key2, are none.
func (r *reader) likelyMember(c *class, name string) string {
	key := typoKey{c, name}
	member, known := r.typoHints[key]
	if known || len(r.typoHints) >= mostTypoHints {
		return member
	}
	if lastNamed(c.members, name) < 0 && !isChoice(name) {
		member = diag.Suggest(name, c.memberNames)
	}
	const digits = "0123456789"
	if strings.TrimRight(member, digits) == strings.TrimRight(name, digits) {
		member = ""
	}
	r.typoHints[key] = member
	return member
}
