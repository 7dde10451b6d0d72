package infer

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/slab"
)

type property struct {
	name, folded string
	// itself is what a sighting of one of its values is of.
	itself subject
	uses
	texts map[string]*text
	order []*text
	room  slab.Of[text]
	// unsorted has the values of the last places, which are not among the texts yet.
	unsorted []*value
	// beside has the folded names that the first few objects with this property all have.
	beside []string
}

type text struct {
	text string
	uses
	refers int
	// first is room for the first of its places, which mostly is the only one.
	first [1]place
}

// alwaysBeside reports whether objects have the property as well as another,
// which they would not if it were a slip for that one.
func (p *property) alwaysBeside(name string) bool {
	return p.count() > 1 && slices.Contains(p.beside, names.Fold(name))
}

func (p *property) absorb(other *property) {
	if p.count() == 0 {
		p.beside = other.beside
	}
	p.join(other.uses)
	for _, t := range other.order {
		mine := p.text(t.text)
		mine.join(t.uses)
		mine.refers += t.refers
	}
}

func (p *property) text(value string) *text {
	t := p.texts[value]
	if t == nil {
		t = p.room.New()
		t.text, t.places = strings.Clone(value), t.first[:0] // a copy, so that the level's text can be freed
		p.texts[t.text], p.order = t, append(p.order, t)
	}
	return t
}

func (p *property) note(v *value, at place, o *object) {
	const mostCompared, mostBeside = 8, 64
	p.add(at)
	if p.count() <= mostCompared {
		var beside []string
		for _, other := range o.values[:min(len(o.values), mostBeside)] {
			written := other.pos.File == v.pos.File // and not the template's
			if written && (p.count() == 1 || slices.Contains(p.beside, names.Fold(other.name))) {
				beside = append(beside, names.Fold(other.name))
			}
		}
		p.beside = beside
	}
	p.unsorted = append(p.unsorted, v)
}

// sortTexts counts the unsorted values by their texts.
func (p *property) sortTexts() {
	if len(p.texts) == 0 { // so that it need not grow
		p.texts = make(map[string]*text, len(p.unsorted))
	}
	places := p.places[len(p.places)-len(p.unsorted):]
	for i, v := range p.unsorted {
		t := p.text(v.text)
		t.add(places[i])
		if v.refers {
			t.refers++
		}
	}
	p.unsorted = nil
}
