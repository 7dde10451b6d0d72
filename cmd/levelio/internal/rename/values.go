package rename

import (
	"fmt"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// comparesValues reports whether a request must leave every value as it is, and may fail to.
func (r Request) comparesValues() bool { return r.Of == Property || r.Of == Class }

// warnOfValues reports the first object that will lose or gain a value. That is no error,
// since mending a typo does it, and so may finishing an interrupted rename.
func (c *comparison) warnOfValues(references []heldReference) {
	rewritten := map[*tree.Node]bool{}
	for _, r := range references {
		rewritten[r.From] = true
	}
	for n := range c.before.Tree().Root().Walk(0) {
		later := c.later[n]
		if later == nil {
			continue
		}
		change := c.surplus(n, later, rewritten[n], "lose")
		if change == "" {
			change = c.surplus(later, n, rewritten[n], "gain")
		}
		if change == "" {
			continue
		}
		element := c.before.ElementOf(n)
		pos := element.File.Locate(element.Tags[0])
		c.problems.Addf(pos, diag.Warning, diag.Dropped, "this %s will %s", n.Class(), change)
		return
	}
}

// surplus words a value that files give one object and not the other, or returns "". It goes
// by texts alone, since names are what a rename changes.
func (c *comparison) surplus(n, other *tree.Node, hasReferences bool, verb string) string {
	held := map[string]int{}
	for slot := range other.Rec.Slots() {
		if text, _ := other.Rec.Text(slot); other.Rec.Source(slot) != store.FromClass {
			held[text]++
		}
	}
	for slot := range n.Rec.Slots() {
		// An open object takes both keys of a template that keeps the old one for others.
		source := n.Rec.Source(slot)
		if source == store.FromClass || source == store.FromTemplate && n.Rec.Table().Open && other.Rec.Table().Open {
			continue
		}
		text, _ := n.Rec.Text(slot)
		held[text]--
		if held[text] < 0 && !c.mayBeRewritten(text, hasReferences) {
			return fmt.Sprintf("%s %s=%s", verb, diag.Printable(n.Rec.Table().Name(slot)), report.Quote(text))
		}
	}
	return ""
}

// mayBeRewritten reports whether a value may be one that the rename changes on purpose.
func (c *comparison) mayBeRewritten(text string, hasReferences bool) bool {
	_, err := address.Parse(text)
	isPath := err == nil && strings.ContainsAny(text, "/[")
	return isPath && (hasReferences || c.Of == Class) || c.ageOf(text, true) != neither
}
