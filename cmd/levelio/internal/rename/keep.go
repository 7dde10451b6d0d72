package rename

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/propbag/propbag/cmd/levelio/internal/rewrite"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/source"
)

// PrepareAims plans what some levels need, once objects have other classes in the reclassed files.
// That changes what a place such as lamp[2] means. The plan has those files too.
func PrepareAims(p *game.Project, paths []string, reclassed []rewrite.File) rewrite.Plan {
	n := newPlanner(p, Request{Of: classOfObjects}, objectEditor{})
	var files []game.File
	files, n.plan.Problems = p.Scan(paths...)
	levels := n.load(files)
	n.plan.Problems, n.plan.Files = game.Errors(n.plan.Problems), slices.Clone(reclassed)
	n.keepAims(levels, nil)
	return n.plan
}

// keepAims adds to the plan what keeps each override, removal and reference on its object.
// Earlier has the bytes, by identity, of a file that has been renamed already.
func (n *planner) keepAims(levels []game.File, earlier map[string]string) {
	// What a level must say depends on what its prefabs will, and those read fewer files.
	byFileCount := map[int][]game.File{}
	for _, f := range levels {
		count := len(n.filesReadBy(f))
		byFileCount[count] = append(byFileCount[count], f)
	}
	for _, count := range slices.Sorted(maps.Keys(byFileCount)) {
		if n.plan.Problems.Err() != nil {
			return
		}
		planned := map[string]string{}
		for _, f := range n.plan.Files {
			planned[n.ids.Of(f.Path)] = f.New
		}
		affected := slices.DeleteFunc(byFileCount[count], func(f game.File) bool { return !n.readsAny(f, planned) && !n.readsAny(f, earlier) })
		game.Each(n.project, affected, func(f game.File) rewrite.Plan { return n.keepAimsIn(f, earlier, planned) }, n.takeAims)
	}
}

// putIncludersFirst orders the levels of a plan that renews descriptions. If it is cut short,
// no prefab has then changed under a level that still describes it as it was.
func (n *planner) putIncludersFirst() {
	if !n.plan.Indivisible {
		return
	}
	rank := func(f rewrite.File) int {
		return cmp.Or(len(n.filesRead[n.ids.Of(f.Path)]), math.MaxInt32) // classes and templates stay first
	}
	slices.SortStableFunc(n.plan.Files, func(a, b rewrite.File) int { return rank(b) - rank(a) })
}

// filesReadBy loads a file that so far has only been read for the levels that use it.
func (n *planner) filesReadBy(f game.File) []string {
	id := n.ids.Of(f.Path)
	if n.filesRead[id] == nil {
		if lvl, err := n.project.Open(f.Path, n.setups[id]); err == nil { // its users have loaded, and answer for it
			n.filesRead[id] = lvl.Files()
		}
	}
	return n.filesRead[id]
}

func (n *planner) readsAny(f game.File, files map[string]string) bool {
	id := n.ids.Of(f.Path)
	paths := slices.Concat(n.filesRead[id], n.setups[id].TemplateFiles, []string{n.setups[id].ClassFile})
	return slices.ContainsFunc(paths, func(path string) bool { return files[n.ids.Of(path)] != "" })
}

func (n *planner) takeAims(f game.File, one rewrite.Plan) {
	for _, d := range one.Problems {
		if !slices.Contains(n.plan.Problems, d) { // each level that includes a prefab may find the same
			n.plan.Problems = append(n.plan.Problems, d)
		}
	}
	for _, change := range one.Files {
		n.plan.Indivisible = true
		i := slices.IndexFunc(n.plan.Files, func(planned rewrite.File) bool { return n.ids.Of(planned.Path) == n.ids.Of(f.Path) })
		if i < 0 {
			n.plan.Files = append(n.plan.Files, change)
		} else {
			n.plan.Files[i] = n.plan.Files[i].Then(change)
		}
	}
}

// keepAimsIn returns the changes of one level's own file, each on top of the last. One may
// call for another, since a description has the values of references.
func (n *planner) keepAimsIn(f game.File, earlier, planned map[string]string) (plan rewrite.Plan) {
	const mostRounds = 6
	id := game.Identity(f.Path)
	refuse := func(why string) rewrite.Plan {
		message := "this level's overrides and references can't be kept on their objects: " + why
		return rewrite.Plan{Problems: diag.List{{Pos: diag.Position{File: f.Path}, Severity: diag.Error, Code: diag.Dropped, Message: message}}}
	}
	lvl, err := n.project.OpenAfresh(f.Path, n.setups[id])
	if err != nil {
		return refuse(err.Error())
	}
	host := game.HostOf(lvl)
	before, err := loadVersion(host, earlier)
	if err != nil {
		return refuse(err.Error())
	}
	directives, references := directivesOf(before), n.referencesOf(before)
	entries := n.entriesOf(before)
	if len(directives)+len(references)+len(entries)+len(before.Parameters()) == 0 && !n.comparesValues() {
		return plan
	}
	planned = maps.Clone(planned)
	for range mostRounds {
		after, err := loadVersion(host, planned)
		if err != nil {
			return refuse(err.Error())
		}
		c := comparison{Request: n.Request, before: before, after: after, later: counterparts(before, after), resumed: len(earlier) > 0}
		changes := c.changesFor(directives, references, entries)
		if parts, ok := n.editor.(*partEditor); ok && len(changes) == 0 {
			parts.refuseLeftovers(&c, n.setups[id])
		}
		if len(changes) == 0 && n.comparesValues() {
			c.warnOfValues(references)
		}
		if len(changes) == 0 || c.problems.List().Err() != nil {
			plan.Problems = c.problems.List()
			return plan
		}
		revised, err := rewrite.Revise(after.Main(), changes)
		if err != nil {
			return refuse(err.Error())
		}
		plan.Files, planned[id] = append(plan.Files, revised), revised.New
	}
	return refuse("no text for them leads there")
}

// changesFor puts directives first, since they decide which objects references see.
func (c *comparison) changesFor(directives []heldDirective, references []heldReference, entries []refs.Ref) []source.Change {
	c.keepDirectives(directives)
	if len(c.changes) == 0 && c.problems.List().Err() == nil {
		c.keepReferences(references)
		c.keepParameters()
		c.keepEntries(entries)
	}
	return c.changes
}
