package match

import (
	"errors"
	"slices"
)

// Why a sketch finds no object.
var (
	ErrGone  = errors.New("is no longer in the level")
	ErrDoubt = errors.New("can no longer be told from others like it")
)

// Found is the object that a sketch is of.
type Found struct {
	*Object
	// Certain is true if an id or a name says so, or if neither it nor its rank among its
	// twins has changed.
	Certain bool
}

// Find returns the object that a sketch of an earlier version of the file is of. Parent
// is what has become of its parent, or nil if that isn't known.
func (f *File) Find(s Sketch, parent *Object) (Found, error) {
	if o := f.findByID(&s); o != nil {
		return Found{o, true}, nil
	}
	if o := f.findByName(&s, parent); o != nil {
		return Found{o, true}, nil
	}
	if s.deep == 0 { // it had only an id or a name
		return f.findAmongCopies(&s)
	}
	s.traits.values = f.rekeyed(s.Class, s.traits.values)
	same := f.sameAs(&s, parent)
	unchanged := f.findUnchanged(&s, parent, same)
	if unchanged == nil {
		o, err := f.findChanged(&s, parent, same)
		return Found{Object: o}, err
	}
	if parent != nil && unchanged.Parent != parent {
		// It has moved, unless that is a copy and the original has been changed.
		if o, _ := f.findChanged(&s, parent, same); o != nil && o.Parent == parent {
			return Found{}, ErrDoubt
		}
	}
	isPlaced := s.twins == 1 || len(same) == s.twins && unchanged == same[s.twin]
	return Found{unchanged, isPlaced}, nil
}

// findAmongCopies is for a sketch whose id or name has not found one object. A copy that
// was pasted with its id may still have been given another name.
func (f *File) findAmongCopies(s *Sketch) (Found, error) {
	copies := slices.Concat(f.withUID(s.uid), f.withID(s.id))
	if s.ids == (ids{}) {
		copies = f.named(s.Class, s.Name)
	}
	if len(copies) < 2 {
		return Found{}, ErrGone
	}
	namesakes := slices.DeleteFunc(slices.Clone(copies), func(o *Object) bool { return o.Name != s.Name || !f.mayBe(s, o) })
	if s.Name == "" || len(namesakes) != 1 {
		return Found{}, ErrDoubt
	}
	return Found{Object: namesakes[0]}, nil
}

// Recognises reports whether the file has what a [File.Sample] is of.
func (f *File) Recognises(s Sketch) bool {
	if len(f.withUID(s.uid))+len(f.withDeep(s.deep)) > 0 {
		return true
	}
	s.uid = ""
	s.traits.values = f.rekeyed(s.Class, s.traits.values)
	return slices.ContainsFunc(f.candidates(&s, nil), func(o *Object) bool {
		likeness := f.likeness(&s.traits, o)
		return s.Name != "" && o.Name == s.Name || likeness >= unmistakable || likeness >= tied && f.keepsSurroundings(&s, o)
	})
}

// keepsSurroundings reports whether an object has a sketch's neighbours, or its very place.
func (f *File) keepsSurroundings(s *Sketch, o *Object) bool {
	return f.neighboursKept(s, o, nil) > 0 || f.rankOf(o) == s.rank && f.likeness(&s.traits, o) >= alike
}

// mayBe is false if class or ids rule an object out.
func (f *File) mayBe(s *Sketch, o *Object) bool {
	return o.Class == s.Class && !f.rulesOut(s.ids, o)
}

func (f *File) findByID(s *Sketch) *Object {
	for _, holders := range [][]*Object{f.withUID(s.uid), f.withID(s.id)} {
		if len(holders) != 1 {
			continue
		}
		o := holders[0]
		handedOn := o.Class != s.Class && o.Name != s.Name // as a merge may do
		if !handedOn && !f.rulesOut(s.ids, o) {
			return o
		}
	}
	return nil
}

func (f *File) findByName(s *Sketch, parent *Object) *Object {
	if s.nameReach == nowhere {
		return nil
	}
	namesakes := f.named(s.Class, s.Name)
	switch renamed := f.formerlyNamed(s.Class, s.Name); {
	case len(renamed) <= s.renamed: // no object has given the name up since
	case s.nameReach == inFile:
		namesakes = renamed
	default:
		namesakes = slices.Concat(namesakes, renamed)
		slices.SortFunc(namesakes, func(a, b *Object) int { return a.order - b.order })
	}
	if s.nameReach != inFile || len(namesakes) > 1 {
		namesakes = childrenAmong(namesakes, parent)
	}
	if len(namesakes) == 1 && f.mayBe(s, namesakes[0]) {
		return namesakes[0]
	}
	return nil
}

// sameAs returns the objects that are the same as a sketch in values and contents: the
// parent's children if it has any such, and otherwise those anywhere.
func (f *File) sameAs(s *Sketch, parent *Object) []*Object {
	same := f.withDeep(s.deep)
	if children := childrenAmong(same, parent); len(children) > 0 {
		same = children
	} else if s.stranger == 100 || len(s.traits.values)+len(s.traits.contents) == 0 {
		return nil // there always were such objects elsewhere, or it says nothing to be known by
	}
	// Marks are short, so that in a large level some are equal by chance.
	isByChance := func(o *Object) bool { return o.Class != s.Class || !f.hasAll(o, s.traits.values) }
	if len(same) > 0 && isByChance(same[0]) || len(same) == 2 && same[0].deep != same[1].deep {
		return slices.DeleteFunc(slices.Clone(same), isByChance)
	}
	return same
}

func (f *File) hasAll(o *Object, values []trait) bool {
	return !slices.ContainsFunc(values, func(old trait) bool {
		if old.key == nameKey && slices.Contains(o.FormerNames, old.text) {
			return false
		}
		now := o.describe().find(old.key)
		return now == nil || now.mark != old.mark
	})
}

// findUnchanged picks the sketch's object among those that are the same as it was, or
// returns nil if it may as well be none of them.
func (f *File) findUnchanged(s *Sketch, parent *Object, same []*Object) *Object {
	pick := func(o *Object) *Object {
		if f.mayBe(s, o) {
			return o
		}
		return nil
	}
	if len(same) == 0 {
		return nil
	}
	if len(same) == 1 && s.twins == 1 {
		return pick(same[0])
	}
	// Twins are told apart by their neighbours, and by their rank if none has come or gone.
	keptRank := len(same) == s.twins && same[0].Parent == same[len(same)-1].Parent
	if keptRank && f.neighboursKept(s, same[s.twin], parent) == 2 {
		return pick(same[s.twin])
	}
	if o := f.atPlace(s, parent); o != nil && o.deep == same[0].deep && f.neighboursKept(s, o, parent) > 0 {
		return pick(o)
	}
	if len(same) <= fewObjects {
		if o := f.bestPlaced(s, parent, same); o != nil {
			return pick(o)
		}
	}
	if keptRank {
		return pick(same[s.twin])
	}
	return nil
}

// bestPlaced returns the one twin that has kept more neighbours than any other. If twins
// have become fewer it must have kept both, since one may have passed to it.
func (f *File) bestPlaced(s *Sketch, parent *Object, twins []*Object) *Object {
	var best *Object
	most := 0
	for _, o := range twins {
		if kept := f.neighboursKept(s, o, parent); kept > most {
			best, most = o, kept
		} else if kept == most {
			best = nil
		}
	}
	if most < 2 && len(twins) < s.twins {
		return nil
	}
	return best
}

// atPlace returns the child at the sketch's place, if there are as many of its class as there were.
func (f *File) atPlace(s *Sketch, parent *Object) *Object {
	if children := f.childrenOfClass(parent, s.Class); len(children) == s.of && s.place < s.of {
		return children[s.place]
	}
	return nil
}

// neighboursKept counts the sides on which an object has the sketch's neighbour. Being
// first or last counts only under the right parent.
func (f *File) neighboursKept(s *Sketch, o, parent *Object) int {
	kept := 0
	for side, badge := range [...]mark{s.before, s.after} {
		if o.sibling(2*side-1).badge() == badge && (badge != 0 || o.Parent == parent) {
			kept++
		}
	}
	return kept
}

// candidates returns the objects that a sketch's traits or its place suggest.
func (f *File) candidates(s *Sketch, parent *Object) []*Object {
	resembling := f.resembling(s.Class, &s.traits)
	if len(f.ofClass(s.Class)) <= fewObjects {
		return resembling // which are all
	}
	add := func(o *Object) {
		if o != nil && o.Class == s.Class && !slices.Contains(resembling, o) {
			resembling = append(resembling, o)
		}
	}
	const fewNeighbours = 4
	for _, side := range []struct {
		badge    mark
		distance int
	}{{s.before, 1}, {s.after, -1}} {
		if neighbours := f.withBadge(side.badge); len(neighbours) <= fewNeighbours {
			for _, neighbour := range neighbours {
				add(neighbour)
				add(neighbour.sibling(side.distance))
			}
		}
	}
	children := f.childrenOfClass(parent, s.Class)
	for _, place := range []int{s.place, s.place + len(children) - s.of} { // from either end
		for i := max(place-1, 0); i <= place+1 && i < len(children); i++ {
			add(children[i])
		}
	}
	return resembling
}

// findChanged looks for what a sketch's object has been changed into. Same has the
// objects that are as it was, none of which surely is it.
func (f *File) findChanged(s *Sketch, parent *Object, same []*Object) (*Object, error) {
	failure := ErrGone
	if len(same) > 0 && f.mayBe(s, same[0]) {
		failure = ErrDoubt
	}
	bar := f.barFor(s, len(same))
	var (
		best            *Object
		highest, second float64
		bestIsSure      bool
	)
	for _, o := range f.candidates(s, parent) {
		if !f.mayBe(s, o) || f.isKnownOther(s, o) {
			continue
		}
		score, sure := f.judge(s, o, parent, bar)
		if score > highest {
			best, highest, second, bestIsSure = o, score, highest, sure
		} else {
			second = max(second, score)
		}
	}
	switch {
	case best == nil:
		return nil, failure
	case !bestIsSure, second > highest-margin:
		return nil, ErrDoubt
	}
	return best, nil
}

// isKnownOther reports whether an object is one that stood beside the sketch's, unchanged.
func (f *File) isKnownOther(s *Sketch, o *Object) bool {
	deep := o.deep.mark()
	if deep == s.deep || slices.ContainsFunc(s.lookalikes, func(l lookalike) bool { return l.deep == deep }) {
		return true
	}
	badge := o.badge()
	return (badge == s.before || badge == s.after) && len(o.Children) == 0 && len(f.withBadge(badge)) == 1
}

// barFor returns the likeness that another of the old siblings could have, for all that is
// known. One that is still there unchanged can't be any other object.
func (f *File) barFor(s *Sketch, same int) float64 {
	if same < s.twins-1 {
		return 1
	}
	bar := s.floor
	for _, l := range s.lookalikes {
		if len(f.withDeep(l.deep)) == 0 {
			bar = max(bar, l.likeness)
		}
	}
	return float64(bar) / 100
}

// judge returns how well an object does as the sketch's, or 0 if its values don't tie it
// to that. It is sure if no other old object could have become this one.
func (f *File) judge(s *Sketch, o, parent *Object, bar float64) (score float64, sure bool) {
	likeness, kept := f.likeness(&s.traits, o), f.neighboursKept(s, o, parent)
	atPlace := o == f.atPlace(s, parent)
	if parent == nil && s.of > 2 { // few groups have just as many of a class
		atPlace = f.rankOf(o).place == s.place && f.rankOf(o).of == s.of
	}
	betweenNeighbours := kept == 2 && (s.twins == 1 || atPlace || s.before != s.after) || kept == 1 && atPlace
	isSibling := o.Parent == parent || kept == 2 || parent == nil && (kept == 1 || atPlace)
	if betweenNeighbours && len(s.traits.contents)+len(o.Children) == 0 && f.isBarelyChanged(&s.traits, o, s.of == 1 && f.rankOf(o).of == 1) {
		likeness = max(likeness, tied)
	}
	needed, place := unmistakable, 0.0
	switch {
	case betweenNeighbours:
		needed, place = tied, inSamePlace
	case isSibling && (kept == 1 || atPlace):
		needed, place = similar, inSameGap
	case isSibling:
		needed = alike
	default:
		bar = max(bar, float64(s.stranger)/100)
	}
	if likeness < enough(needed, s.Name != "" && s.Name != o.Name, o.Name != "") {
		return 0, false
	}
	return likeness + place, betweenNeighbours || o.Parent == parent && atPlace && likeness >= alike || likeness > bar+margin
}
