package tiled

import (
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// ByID returns the objects of a map by Tiled's ids, for following references.
// Root is a level's root, or an instance whose prefab is a map. Layers, which are
// numbered apart, and the objects of inner prefabs are left out. Of objects with
// one id the first counts, and the id 0, which refers to nothing, gives nil.
//
// It walks the tree, so keep the result. It works on a converted map too.
func ByID(root level.Object) map[int]level.Object {
	objects, lvl := map[int]level.Object{}, level.Of(root)
	if lvl == nil {
		return objects
	}
	var walk func(parent level.Object)
	walk = func(parent level.Object) {
		for o := range lvl.Children(parent) {
			if _, err := bag.Lookup(o, layerType); err == nil {
				walk(o)
			} else if id, _ := bag.Read[int](o, "id"); id > 0 && objects[id] == nil {
				objects[id] = o
			}
		}
	}
	walk(root)
	return objects
}

// reference is a value of Tiled's type object.
type reference struct {
	*level.Property
	// byName is true if the game declares it as a Ref, which takes no id.
	byName bool
}

func (r *reader) identify(n *node, e *level.Element) {
	a, _ := n.find("id")
	id, _ := parseID(a.Text)
	if first := r.objects[id]; first != nil {
		first.ID = "" // as giveID has it
		r.warn(a.Pos, diag.Repeated, "object id %d is repeated; references lead to the first, on line %d", id, first.Pos.Line)
	} else if id != 0 {
		e.ID, r.objects[id] = numberedID("object", id), e
	}
}

// numberedID names the sort of thing too, since Tiled numbers each sort apart.
func numberedID(sort string, number uint32) string {
	return sort + " " + strconv.FormatUint(uint64(number), 10)
}

// giveID sets an element's ID. One that two have, as after a merge, identifies neither.
func (r *reader) giveID(e *level.Element, id string) {
	if first := r.bearers[id]; first != nil {
		first.ID = ""
		return
	}
	e.ID, r.bearers[id] = id, e
}

// link checks references, and respells those that the game follows by name.
func (r *reader) link(root *level.Element) {
	var book *addressBook
	for _, ref := range r.references {
		id, ok := parseID(ref.Text)
		switch target := r.objects[id]; {
		case !ok:
		case id == 0 && ref.byName:
			ref.Text = ""
		case id == 0:
		case target == nil && r.rootTag == "map":
			r.warn(ref.Pos, diag.UnknownObject, "%s refers to the object id %s, which the map doesn't have", diag.Printable(ref.Name), report.Quote(ref.Text))
		case target != nil && ref.byName:
			if book == nil {
				book = &addressBook{named: map[string]int{}, places: map[*level.Element]place{}}
				for _, named := range r.names {
					book.places[named.Element] = place{name: named.name}
				}
				r.enter(book, root)
			}
			if ref.Text = book.addressOf(target); !r.spend(ref.Pos, len(ref.Text)) {
				return
			}
		}
	}
}

type namedElement struct {
	*level.Element
	name string
}

type addressBook struct {
	named  map[string]int
	places map[*level.Element]place
}

type place struct {
	parent *level.Element
	step   address.Step
	name   string
}

func (r *reader) enter(book *addressBook, parent *level.Element) {
	ranks := map[string]int{}
	for _, e := range parent.Children {
		class := e.Class
		if game := r.main.Class(class); game != nil {
			class = game.Name()
		}
		ranks[class]++
		name := book.places[e].name
		book.places[e] = place{parent, address.Step{Text: class, Index: ranks[class]}, name}
		book.named[names.Fold(name)]++
		r.enter(book, e)
	}
}

// addressOf returns a name that only one element has, or else its path. That is
// relative, so that it holds where the map is a prefab.
func (b *addressBook) addressOf(e *level.Element) string {
	p := b.places[e]
	if strings.TrimSpace(p.name) != "" && b.named[names.Fold(p.name)] == 1 {
		return p.name
	}
	var path address.Address
	for ; p.parent != nil; p = b.places[p.parent] {
		path.Steps = append(path.Steps, p.step)
	}
	slices.Reverse(path.Steps)
	return path.String()
}
