package rename

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/cmd/levelio/internal/rewrite"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/tree"
)

// comparison finds what would lead to another object after a rename, and mends it.
type comparison struct {
	Request
	before, after *version
	later         map[*tree.Node]*tree.Node
	// resumed is true if the object has its new name already, so that any text may have it too.
	resumed bool

	// changes are to the later version's own file.
	changes  []source.Change
	changed  map[attribute]bool
	problems report.Collector
}

type attribute struct {
	element source.Handle
	name    string
}

func (c *comparison) set(element source.Handle, name, text string) {
	change := rewrite.Set(element, c.after.Main().Document().Reader().Attrs(element), name, text)
	if c.changed == nil {
		c.changed = map[attribute]bool{}
	}
	if key := (attribute{element, name}); !c.changed[key] { // one parameter may set several references
		c.changed[key] = true
		c.changes = append(c.changes, change)
	}
}

// only returns the one node of a list, or nil.
func only(found []*tree.Node) *tree.Node {
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// respelled returns a text with an object's new name in place of the old, if that leads to
// the right object. So an author's way of writing an address is kept.
func (c *comparison) respelled(text string, leadsThere func(string) bool) (string, bool) {
	if c.Of != Object {
		return "", false
	}
	var candidates []string
	if names.Alike(text, c.Old) {
		candidates = append(candidates, c.New)
	}
	if a, err := address.Parse(text); err == nil {
		everywhere := a
		everywhere.Steps = slices.Clone(a.Steps)
		for i, step := range a.Steps {
			if step.Index == 0 && names.Alike(step.Text, c.Old) {
				here := a
				here.Steps = slices.Clone(a.Steps)
				here.Steps[i].Text, everywhere.Steps[i].Text = c.New, c.New
				candidates = append(candidates, here.String())
			}
		}
		candidates = append(candidates, everywhere.String())
	}
	if i := slices.IndexFunc(candidates, leadsThere); i >= 0 {
		return candidates[i], true
	}
	return "", false
}

// withNewClass renames the class in the text of a description.
func (c *comparison) withNewClass(text string) string {
	trail, err := match.ParseTrail(text)
	if err != nil || c.Of != Class {
		return text
	}
	for _, steps := range trail {
		for i := range steps {
			if c.ageOf(steps[i].Class, true) == isOld {
				steps[i].Class = c.New
				text = trail.String()
			}
		}
	}
	return text
}

// isOutdated reports whether a description that still leads to its object should be renewed
// all the same, since the rename has taken away some of what it goes by.
func (c *comparison) isOutdated(text, freshBefore, freshAfter string) bool {
	return text != freshAfter && (freshBefore != freshAfter || c.Old != "" && strings.Contains(text, c.Old))
}

// mayBeDone reports whether a text may have been written for the object's new name, and so
// doesn't mean what it would have before. If so it warns.
func (c *comparison) mayBeDone(pos diag.Position, text string, now *tree.Node) bool {
	if !c.resumed || now == nil || !strings.Contains(names.Fold(text), names.Fold(c.New)) {
		return false
	}
	c.problems.Addf(pos, diag.Warning, diag.FormerName, "%s is left as it is, and means %s; if it is older than the rename, it meant another object",
		report.Quote(text), c.after.Tree().Path(now))
	return true
}

// judgeNewMeaning is for a text that fitted no object or several, and would give one. An
// interrupted rename leaves such texts too, which is no reason to stop.
func (c *comparison) judgeNewMeaning(pos diag.Position, text string, fitted int, now *tree.Node) {
	path := c.after.Tree().Path(now)
	switch {
	case c.resumed:
	case fitted > 1:
		c.problems.Addf(pos, diag.Warning, diag.UnknownObject, "%s fitted %d objects, and now means %s", report.Quote(text), fitted, path)
	case c.Of == Object, c.Of == classOfObjects, c.Of == Class && c.isAmongJoined(now):
		c.problems.Addf(pos, diag.Error, diag.UnknownObject, "%s means no object, and would come to mean %s; mend or delete it first", report.Quote(text), path)
	}
}

// isAmongJoined reports whether a later node, or one above it, has siblings of its class that
// were of another.
func (c *comparison) isAmongJoined(n *tree.Node) bool {
	classes := map[*tree.Node]string{} // the earlier one of some child, by the later parent
	for earlier, later := range c.later {
		if later.Parent == nil || !names.Alike(later.Class(), c.New) || !n.Under(later.Parent) {
			continue
		}
		if other, seen := classes[later.Parent]; seen && other != earlier.Class() {
			return true
		}
		classes[later.Parent] = earlier.Class()
	}
	return false
}
