package splice

import (
	"cmp"
	"slices"
	"sort"
)

// Patch replaces the bytes from From up to To with Text, and then with Copy if
// that is not nil.
type Patch struct {
	From, To int
	Text     string
	Copy     *Copy
}

// Copy is a range of the old text that is put elsewhere, with the patches that lie
// inside it. To move a range, delete it with another patch.
type Copy struct {
	From, To int
	// Adapt, if not nil, changes the copy to suit its new place.
	Adapt func(string) string
}

// Replace returns the patch that puts a text in the place of a range.
func Replace(from, to int, text string) Patch { return Patch{From: from, To: to, Text: text} }

// Insert returns the patch that adds a text at an offset.
func Insert(at int, text string) Patch { return Replace(at, at, text) }

// Apply returns a text with patches applied. Patches at one place keep their order.
// Those inside a range that is replaced count only where that range is copied to.
func Apply(old string, patches []Patch) Text {
	sorted := slices.Clone(patches)
	slices.SortStableFunc(sorted, func(a, b Patch) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	b := Builder{Old: old, pieces: make([]piece, 0, 2*len(sorted)+1)}
	b.patch(0, len(old), sorted, sorted)
	return b.Text()
}

// patch appends a range of the old text with the patches that start inside it.
// All has every patch of the text, for the copies among them.
func (b *Builder) patch(from, to int, inside, all []Patch) {
	for _, p := range inside {
		if p.From < from {
			continue
		}
		b.Keep(from, p.From)
		b.Add(p.Text)
		if p.Copy != nil {
			b.copy(p.Copy, all)
		}
		from = p.To
	}
	b.Keep(from, to)
}

func (b *Builder) copy(c *Copy, all []Patch) {
	// A patch at either end of the range deletes it, or belongs to a neighbour.
	first := sort.Search(len(all), func(i int) bool { return all[i].From > c.From })
	end := sort.Search(len(all), func(i int) bool { return all[i].From >= c.To })
	inside := all[first:max(first, end)]
	if c.Adapt == nil {
		b.patch(c.From, c.To, inside, all)
		return
	}
	alone := Builder{Old: b.Old}
	alone.patch(c.From, c.To, inside, all)
	b.Add(c.Adapt(alone.Text().String()))
}
