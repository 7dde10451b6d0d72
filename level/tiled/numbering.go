package tiled

import (
	"maps"
	"strconv"

	"github.com/propbag/propbag/level"
)

// id is the number of an object or of a layer, which Tiled counts apart.
type id struct {
	// counter is the map's attribute that has the next number of the sort.
	counter string
	number  uint32
}

const (
	objectCounter = "nextobjectid"
	layerCounter  = "nextlayerid"
)

// counterOf returns "" for a tag that Tiled doesn't number.
func counterOf(tag string) string {
	switch {
	case tag == "object":
		return objectCounter
	case layerKinds[tag] != nil:
		return layerCounter
	}
	return ""
}

func (s *survey) noteID(n *node) {
	if n == s.top {
		for _, counter := range []string{objectCounter, layerCounter} {
			stated, _ := parseID(n.attr(counter))
			s.next[counter] = max(stated, 1)
		}
	}
	if number, ok := parseID(n.attr("id")); ok && counterOf(n.tag) != "" {
		taken := id{counterOf(n.tag), number}
		s.taken[taken] = true
		s.next[taken.counter] = max(s.next[taken.counter], number+1)
	}
}

// numbering is the ids of a revision's new things.
type numbering struct {
	given map[*level.Element]uint32
	// next has the first free number of each sort that has new things.
	next map[string]uint32
}

// number lets each new thing keep its id. One that play has spawned or cloned has none,
// or has another's, and gets the next.
func (r *revision) number() {
	r.ids = numbering{given: map[*level.Element]uint32{}, next: map[string]uint32{}}
	type newThing struct {
		*level.Element
		counter string
	}
	var unnumbered []newThing
	used, next := map[id]bool{}, maps.Clone(r.next)
	var visit func(parent *level.Element, parentTag string)
	visit = func(parent *level.Element, parentTag string) {
		for _, e := range parent.Children {
			basis := r.basis(e)
			if basis == e {
				continue
			}
			tag := r.tagOf(parentTag, e, basis)
			number, _ := parseID(ownValue(e, "id"))
			switch wanted := (id{counterOf(tag), number}); {
			case !isNew(e) || wanted.counter == "":
			case number == 0 || number > mostID || r.taken[wanted] || used[wanted]:
				unnumbered = append(unnumbered, newThing{e, wanted.counter})
			default:
				used[wanted], r.ids.given[e] = true, number
				next[wanted.counter] = max(next[wanted.counter], number+1)
				r.ids.next[wanted.counter] = next[wanted.counter]
			}
			visit(e, tag)
		}
	}
	visit(r.root, r.top.tag)
	for _, t := range unnumbered {
		r.ids.given[t.Element] = next[t.counter]
		next[t.counter]++
		r.ids.next[t.counter] = next[t.counter]
	}
}

// mostID leaves room for the next id in Tiled's signed 32 bits.
const mostID = 1<<31 - 2

// advance moves a map's counters past the new ids. A map that has none is from a Tiled
// that counts for itself.
func (n numbering) advance(top *node) {
	for counter, next := range n.next {
		if top.has(counter) {
			top.set(counter, strconv.FormatUint(uint64(next), 10))
		}
	}
}
