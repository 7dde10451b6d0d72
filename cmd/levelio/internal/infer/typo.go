package infer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
)

// crowd is names that could be mistyped as each other. It takes all spellings of a
// name for one. The zero value is empty.
type crowd struct {
	// counts has the uses of each folded name, and spellings those of each name as it is written.
	counts, spellings map[string]int
	// order has the usual spelling of each name, the commonest name first.
	order []string
}

func (c *crowd) add(name string, count int) {
	if c.counts == nil {
		c.counts, c.spellings = map[string]int{}, map[string]int{}
	}
	c.counts[names.Fold(name)] += count
	c.spellings[name] += count
}

func (c *crowd) count(name string) int { return c.counts[names.Fold(name)] }

// rank fills in the order, once all names are added.
func (c *crowd) rank() {
	all := slices.SortedFunc(maps.Keys(c.spellings), func(a, b string) int {
		return cmp.Or(c.count(b)-c.count(a), c.spellings[b]-c.spellings[a], strings.Compare(a, b))
	})
	ranked := map[string]bool{}
	for _, name := range all {
		if !ranked[names.Fold(name)] {
			ranked[names.Fold(name)] = true
			c.order = append(c.order, name)
		}
	}
}

// twin returns the common name that a rare one is probably a slip for, or "".
// A name used once or twice is rare beside four times as many. One that is used more
// is meant, unless it is a plain slip that was copied about, beside twenty-five times as many.
func (c *crowd) twin(name string) string {
	const mostCompared, mostCopies = 200, 20
	count := c.count(name)
	if count > mostCopies {
		return ""
	}
	least, copied := 4*count, count > 2
	if copied {
		least = 25 * count
	}
	return diag.Suggest(name, func(yield func(string) bool) {
		for _, other := range c.order[:min(len(c.order), mostCompared)] {
			if c.count(other) < least {
				return
			}
			if mayBeSlip(name, other) && (!copied || isPlainSlip(name, other)) && !yield(other) {
				return
			}
		}
	})
}

// noteBuiltinTwin notes a property that is learned, but is near one that every object has.
func (l *learner) noteBuiltinTwin(c *class, p *property) {
	for _, builtin := range []string{"name", "template"} {
		if mayBeSlip(p.name, builtin) && !p.alwaysBeside(builtin) {
			l.findings = append(l.findings, diag.Diagnostic{
				Pos: l.position(p.places[0]), Severity: diag.Note, Code: diag.Spelling, Class: c.name, Property: p.name,
				Message: fmt.Sprintf("property %s (%s) is declared; did you mean the built-in %q?", report.Quote(p.name), times(p.count()), builtin),
			})
		}
	}
}

// suspect reports the places of a name or an enum's member that is not learned.
func (l *learner) suspect(u uses, d diag.Diagnostic, what, name, twin string, among *crowd) {
	l.reject(u, d, fmt.Sprintf("suspected typo: %s %s (%s); did you mean %s (%s)?",
		what, report.Quote(name), times(among.count(name)), report.Quote(twin), times(among.count(twin))))
}

// reject reports every place, so that a count of the repeats is true.
func (l *learner) reject(u uses, d diag.Diagnostic, message string) {
	d.Severity, d.Message = diag.Warning, message
	for _, at := range u.places {
		d.Pos = l.position(at)
		l.findings = append(l.findings, d)
	}
}

func times(n int) string {
	if n == 1 {
		return "used once"
	}
	return fmt.Sprintf("used %d times", n)
}
