package match

import (
	"cmp"
	"slices"
)

// Sketch is enough of an object to find it in a later version of its file.
type Sketch struct {
	Class, Name string
	// ids has those that were unique in the file.
	ids
	// nameReach says where no other object of the class had the name.
	nameReach reach
	// renamed counts the objects that had given that name up.
	renamed int
	// above is its parent's badge, where a trail leaves the parent out, or 0.
	above  mark
	traits traits
	deep   mark
	// before and after are the badges of its neighbours, or 0 at either end.
	before, after mark
	rank
	// lookalikes are the siblings that could most easily be taken for it. Floor is the
	// likeness of the next such, and stranger the highest of any object elsewhere, in
	// percent. A stranger of 100 is the same in all.
	lookalikes      []lookalike
	floor, stranger int
}

type reach uint8

const (
	nowhere reach = iota
	amongSiblings
	inFile
)

type lookalike struct {
	deep     mark
	likeness int // in percent
}

// Detail bounds the size of a sketch.
type Detail struct{ values, contents, lookalikes int }

// The sizes of sketches.
var (
	// Brief is for a level file, which people read.
	Brief = Detail{values: 6, contents: 4, lookalikes: 2}
	// Full is for a save game.
	Full = Detail{values: 24, contents: 12, lookalikes: 4}
)

func percent(likeness float64) int { return min(int(likeness*100+0.5), 99) }

// Sketch describes one of the file's objects. An id is all that it needs of one that has it.
func (f *File) Sketch(o *Object, detail Detail) Sketch {
	s := Sketch{Class: o.Class, Name: o.Name, ids: f.idsOf(o)}
	if s.ids != (ids{}) && detail == Brief {
		return s
	}
	s.nameReach = f.nameReach(o)
	if s.nameReach != nowhere {
		s.renamed = len(f.formerlyNamed(o.Class, o.Name))
	}
	if s.nameReach != nowhere && detail == Brief {
		return s
	}
	s.traits = f.telling(o, detail)
	s.deep, s.rank = o.deep.mark(), f.rankOf(o)
	s.before, s.after = o.sibling(-1).badge(), o.sibling(1).badge()
	f.noteLookalikes(&s, o, detail)
	return s
}

// Sample describes an object only so that its level can be told from another. It leaves
// out a format's id, since every map has those same ones.
func (f *File) Sample(o *Object) Sketch {
	return Sketch{
		Class: o.Class, Name: o.Name, ids: ids{uid: f.idsOf(o).uid}, traits: f.telling(o, Brief),
		deep: o.deep.mark(), before: o.sibling(-1).badge(), after: o.sibling(1).badge(), rank: f.rankOf(o),
	}
}

func (f *File) nameReach(o *Object) reach {
	namesakes := f.named(o.Class, o.Name)
	switch {
	case o.Name == "":
		return nowhere
	case len(namesakes) == 1:
		return inFile
	case len(childrenAmong(namesakes, o.Parent)) == 1:
		return amongSiblings
	}
	return nowhere
}

// childrenAmong returns a parent's children among some objects in document order.
func childrenAmong(objects []*Object, parent *Object) []*Object {
	if parent == nil || len(parent.Children) == 0 {
		return nil
	}
	from := func(order int) int {
		i, _ := slices.BinarySearchFunc(objects, order, func(o *Object, order int) int { return o.order - order })
		return i
	}
	first, last := parent.Children[0], parent.Children[len(parent.Children)-1]
	span := objects[from(first.order):from(last.order+1)]
	if allAreLeaves := last.order-first.order == last.index; allAreLeaves {
		return span
	}
	return slices.DeleteFunc(slices.Clone(span), func(o *Object) bool { return o.Parent != parent })
}

// telling returns an object's rarest traits, as a sketch's text will have them.
func (f *File) telling(o *Object, detail Detail) traits {
	all, c := o.describe(), f.censusOf(o.Class)
	t := traits{count: all.count}
	t.values = rarest(all.values, detail.values, func(v trait) int {
		if v.key == nameKey {
			return 0
		}
		return len(c.holders.of(v.digest()))
	})
	for i := range t.values {
		if t.values[i].key != nameKey {
			t.values[i].shorten()
		}
	}
	t.contents = rarest(all.contents, detail.contents, func(m mark) int { return len(f.contentHolders(m)) })
	return t
}

// rarest returns at most so many of a list, in its order.
func rarest[T any](list []T, most int, holders func(T) int) []T {
	if len(list) <= most {
		return slices.Clone(list)
	}
	places, counts := make([]int, len(list)), make([]int, len(list))
	for i := range places {
		places[i], counts[i] = i, holders(list[i])
	}
	slices.SortStableFunc(places, func(i, j int) int { return counts[i] - counts[j] })
	slices.Sort(places[:most])
	kept := make([]T, most)
	for i := range kept {
		kept[i] = list[places[i]]
	}
	return kept
}

func (f *File) noteLookalikes(s *Sketch, o *Object, detail Detail) {
	if same := f.withDeep(s.deep); len(same) > s.twins {
		s.stranger = 100
	}
	for _, other := range f.candidates(s, o.Parent) {
		if other.deep == o.deep {
			continue
		}
		switch likeness := f.likeness(&s.traits, other); {
		case likeness < similar-margin:
		case other.Parent != o.Parent:
			s.stranger = max(s.stranger, percent(likeness))
		case !slices.ContainsFunc(s.lookalikes, func(l lookalike) bool { return l.deep == other.deep.mark() }):
			s.lookalikes = append(s.lookalikes, lookalike{other.deep.mark(), percent(likeness)})
		}
	}
	slices.SortStableFunc(s.lookalikes, func(a, b lookalike) int { return cmp.Compare(b.likeness, a.likeness) })
	if len(s.lookalikes) > detail.lookalikes {
		s.floor = s.lookalikes[detail.lookalikes].likeness
		s.lookalikes = s.lookalikes[:detail.lookalikes]
	}
}

// standsAlone reports whether a sketch can be found without knowing its parent.
func (s *Sketch) standsAlone() bool {
	if s.ids != (ids{}) || s.nameReach == inFile {
		return true
	}
	return s.deep != 0 && s.stranger < percent(alike) && len(s.traits.values)+len(s.traits.contents) > 0 && s.twins == 1
}
