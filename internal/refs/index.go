package refs

import (
	"maps"
	"slices"

	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/tree"
)

// Index finds the objects whose references mention a name or a class, in either
// state, so that an edit need not look at all others. It is built when first asked.
type Index struct {
	tree     *tree.Tree
	resolver *Resolver
	slots    Slots
	// mentions has the objects by each folded word of their references, and then by
	// the place that follows the word, or 0. It is nil until the index is built.
	mentions map[string]map[int]nodeSet
	entries  map[*tree.Node]*entry
	// changed has the objects that must be read again.
	changed nodeSet
	serial  int
}

type nodeSet map[*tree.Node]struct{}

type entry struct {
	// serial gives the objects an order that is the same in every run.
	serial int
	steps  []address.Step
}

// NewIndex returns the index of a tree. It must be given the tree's events.
func NewIndex(r *Resolver) *Index { return &Index{tree: r.tree, resolver: r, slots: Slots{}} }

// Observe keeps the index up to date.
func (x *Index) Observe(e tree.Event) {
	if x.mentions == nil {
		return
	}
	switch e.Kind {
	case tree.Stored, tree.Edited, tree.Linked, tree.Rebased:
		x.note(e.Node)
	case tree.Released:
		x.unfile(e.Node)
		delete(x.entries, e.Node)
		delete(x.changed, e.Node)
	case tree.Reshaped:
		x.mentions, x.entries, x.changed = nil, nil, nil
	default:
	}
}

func (x *Index) note(n *tree.Node) {
	if len(x.slots.Of(n.Rec.Table())) == 0 {
		return
	}
	if x.entries[n] == nil {
		x.serial++
		x.entries[n] = &entry{serial: x.serial}
	}
	x.changed[n] = struct{}{}
}

func (x *Index) update() {
	if x.mentions == nil {
		x.mentions, x.entries, x.changed = map[string]map[int]nodeSet{}, map[*tree.Node]*entry{}, nodeSet{}
		for n := range x.tree.Root().Walk(0) {
			x.note(n)
		}
	}
	if len(x.changed) == 0 {
		return
	}
	for n := range x.changed {
		x.unfile(n)
		for _, slot := range x.slots.Of(n.Rec.Table()) {
			for _, state := range bothStates {
				text, _ := x.tree.Record(n, state).Stored(slot)
				x.file(n, text)
			}
		}
	}
	x.changed = nodeSet{}
}

// file adds a text as a name, and as an address if it can be one.
func (x *Index) file(n *tree.Node, text string) {
	if text == "" {
		return
	}
	a, _ := address.Parse(text)
	e := x.entries[n]
	steps := append(slices.Clone(a.Steps), address.Step{Text: text})
	if a.Trail != "" {
		steps = append(steps, trailWords(a.Trail)...)
	}
	for _, step := range steps {
		step.Text = names.Fold(step.Text)
		if slices.Contains(e.steps, step) {
			continue
		}
		e.steps = append(e.steps, step)
		if x.mentions[step.Text] == nil {
			x.mentions[step.Text] = map[int]nodeSet{}
		}
		if x.mentions[step.Text][step.Index] == nil {
			x.mentions[step.Text][step.Index] = nodeSet{}
		}
		x.mentions[step.Text][step.Index][n] = struct{}{}
	}
}

func (x *Index) unfile(n *tree.Node) {
	e := x.entries[n]
	if e == nil {
		return
	}
	for _, step := range e.steps {
		byPlace := x.mentions[step.Text]
		delete(byPlace[step.Index], n)
		if len(byPlace[step.Index]) == 0 {
			delete(byPlace, step.Index)
		}
		if len(byPlace) == 0 {
			delete(x.mentions, step.Text)
		}
	}
	e.steps = nil
}

// A reference mentions a class after one of these signs if its trail can be put out of date
// by a change to the values of such an object, or by one that comes or goes.
const (
	byValues   = "{"
	byPresence = "["
)

func trailWords(text string) []address.Step {
	trail, err := match.ParseTrail(text)
	if err != nil {
		return nil
	}
	var words []address.Step
	for _, class := range trail.Classes() {
		words = append(words, address.Step{Text: byValues + class})
		if !trail.IsPlain() {
			words = append(words, address.Step{Text: byPresence + class})
		}
	}
	return words
}

// mentioning returns the objects with a reference that has a word. Unless anyPlace
// is set, that is only where no place follows it.
func (x *Index) mentioning(word string, anyPlace bool) []*tree.Node {
	x.update()
	byPlace := x.mentions[names.Fold(word)]
	var found []*tree.Node
	if anyPlace {
		for _, nodes := range byPlace {
			found = slices.AppendSeq(found, maps.Keys(nodes))
		}
	} else {
		found = slices.Collect(maps.Keys(byPlace[0]))
	}
	slices.SortFunc(found, func(a, b *tree.Node) int { return x.entries[a].serial - x.entries[b].serial })
	return found
}
