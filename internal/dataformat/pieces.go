package dataformat

import (
	"maps"
	"slices"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/level"
)

// pieces divides the changes to a JSON file. A single value that only gets another text
// is swapped for that. An object of which only the values change is an excerpt by itself.
// All else goes into one excerpt that starts at the root.
type pieces struct {
	*revision
	src    *level.Source
	manner *datatree.Manner
	// swaps has the patches of each object whose values need no others.
	swaps map[int][]splice.Patch
}

// patches returns what makes the changes, or false if a piece can't be written.
func (r *revision) patches(src *level.Source) ([]splice.Patch, bool) {
	p := pieces{revision: r, src: src, swaps: map[int][]splice.Patch{}}
	changed := slices.Sorted(maps.Keys(r.edits))
	for _, i := range changed {
		if r.edits[i].class != "" { // too rare to need a short way
			return nil, false
		}
		p.trySwaps(i)
	}
	var patches []splice.Patch
	shown, ok := p.shownFromRoot(changed), p.learnManner()
	if ok && len(shown) > 0 {
		patches, ok = p.excerpt(0, shown).rewrite(patches)
	}
	for _, i := range changed {
		switch {
		case !ok, shown[i]:
		case p.needsWriter(i):
			patches, ok = p.excerpt(i, nil).rewrite(patches)
		default:
			patches = append(patches, p.swaps[i]...)
		}
	}
	return patches, ok
}

// needsWriter reports whether more happens to an object's values than swaps.
func (p *pieces) needsWriter(i int) bool { return len(p.edits[i].attrs) > 0 && p.swaps[i] == nil }

// trySwaps gives an object swaps if they make all changes to its values.
func (p *pieces) trySwaps(i int) {
	const fewChanges = 64 // since each is compared with all attributes
	changes := p.edits[i].attrs
	if len(changes) == 0 || len(changes) > fewChanges {
		return
	}
	var swaps []splice.Patch
	for _, c := range changes {
		swap, ok := p.swap(p.attrsOf(i), c)
		if !ok {
			return
		}
		swaps = append(swaps, swap)
	}
	p.swaps[i] = swaps
}

func (p *pieces) swap(attrs []attr, c *source.Change) (splice.Patch, bool) {
	if c.Op != source.SetAttr {
		return splice.Patch{}, false
	}
	given := p.property(attrs[attrIndex(attrs, c.Attr)])
	isNamesake := func(a attr) bool { return a.at != c.Attr && p.property(a).name == given.name }
	old := datatree.ScalarAfter(p.src.Text, given.key)
	if old == nil || old.Text == c.Text || slices.ContainsFunc(attrs, isNamesake) {
		return splice.Patch{}, false
	}
	w := writer{Dialect: p.dialect}
	spelling, readsBack := datatree.SpellJSON(w.respell(old, c.Text))
	return splice.Replace(old.Start, old.End, spelling), readsBack
}

// learnManner needs only the root and its first child.
func (p *pieces) learnManner() bool {
	head := p.excerpt(0, map[int]bool{1: true})
	file, err := p.dialect.parse(head.text, p.src.Limits(), false)
	if err == nil {
		p.manner = file.LearnManner()
	}
	return err == nil
}
