package infer

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
)

// crowd is names that could be mistyped as each other, the commonest first.
type crowd struct {
	counts map[string]int
	order  []string
	// spellings has the commonest of the names that differ only in letter case.
	spellings map[string]string
}

func newCrowd(counts map[string]int) *crowd {
	c := &crowd{counts: counts, spellings: map[string]string{}}
	c.order = slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	for _, name := range slices.Backward(c.order) {
		c.spellings[names.Fold(name)] = name
	}
	return c
}

// twin returns the common name that a rare one is probably a slip for, or "".
// A name used once or twice is rare beside four times as many; a slip that was
// copied about, only beside twenty-five times as many.
func (c *crowd) twin(name string, count int) string {
	const mostCompared, mostCopies = 200, 20
	least := 4 * count
	if count > 2 {
		least = 25 * count
	}
	if usual := c.spellings[names.Fold(name)]; usual != name && c.counts[usual] >= 2*count {
		return usual
	}
	if count > mostCopies {
		return ""
	}
	return diag.Suggest(name, func(yield func(string) bool) {
		for _, other := range c.order[:min(len(c.order), mostCompared)] {
			if c.counts[other] < least {
				return
			}
			near := diag.Suggest(name, slices.Values([]string{other})) != ""
			if near && !inSeries(name, other) && !partsDiffer(name, other) && !yield(other) {
				return
			}
		}
	})
}

// inSeries reports whether two names differ as people mean them to: "param1" and
// "param2", "tile" and "tileX", "u" and "v".
func inSeries(a, b string) bool {
	const shortest = 3
	return len(b) < shortest || stem(a) == stem(b)
}

var counter = regexp.MustCompile(`\d+|_?[XYZWUVxyz]$`)

func stem(name string) string { return counter.ReplaceAllString(name, "") }

// partsDiffer reports whether two dotted names only look alike for their shared
// start, as "text.bold" and "text.color" do.
func partsDiffer(a, b string) bool {
	i := strings.LastIndexByte(a, '.') + 1
	return i > 0 && strings.HasPrefix(b, a[:i]) && diag.Suggest(a[i:], slices.Values([]string{b[i:]})) == ""
}

// suspect reports the places of a name or an enum's member that is not learned.
func (l *learner) suspect(u *uses, d diag.Diagnostic, what, name, twin string, twins int) {
	l.reject(u, d, fmt.Sprintf("suspected typo: %s %s (%s); did you mean %s (%s)?", what, report.Quote(name), times(u.count), report.Quote(twin), times(twins)))
}

func (l *learner) reject(u *uses, d diag.Diagnostic, message string) {
	for _, pos := range u.places {
		d.Pos, d.Severity, d.Message = pos, diag.Warning, message
		l.suspects.Add(d)
	}
}

func times(n int) string {
	if n == 1 {
		return "used once"
	}
	return fmt.Sprintf("used %d times", n)
}
