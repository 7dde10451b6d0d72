package level

import (
	"strconv"
	"strings"

	"github.com/propbag/propbag/internal/store"
)

// copied is what a duplicate takes from its original's element.
type copied struct {
	text string
	// dangling has the offsets of an instance's directives that found no target.
	dangling []int
	// fixed has the read-only and transient values that the file gave the original.
	fixed []Property
}

// Duplicate adds a copy of an object's blueprint, with all below it, right after
// it. Named objects get new names: "door" gives "door2".
func (e *Edit) Duplicate(o Object) (Object, error) {
	n, err := e.loose(o, "duplicated")
	if err != nil {
		return nil, err
	}
	s, twins := e.level.scene, map[*node]*node{}
	twin := s.copyTree(n, twins, e.numbers)
	if err := s.fits(twin, n.Parent, true); err != nil {
		return nil, err
	}
	for original, c := range twins {
		if kept := s.copiedFrom(original); len(kept.text)+len(kept.dangling)+len(kept.fixed) > 0 {
			s.copies[c] = kept
		}
	}
	e.add(twin, n.Parent, n.Next)
	e.copyLinks(n, twins)
	return objectOf(twin), nil
}

func (s *scene) copiedFrom(n *node) copied {
	place := s.main.placeOf(n)
	if place.file == nil {
		return s.copies[n]
	}
	var c copied
	if n.Is(store.InFile) {
		c.text = s.text(n)
	}
	for t, slot := n.Rec.Table(), store.Slot(0); t.Declares(slot); slot++ {
		if t.Flags(slot)&unsaved != 0 {
			if _, text, ok := place.find(t, slot); ok {
				c.fixed = append(c.fixed, Property{Name: t.Name(slot), Text: text})
			}
		}
	}
	if d := s.main.directives[n]; d != nil {
		c.dangling = d.dangling
	}
	return c
}

func (s *scene) copyTree(n *node, twins map[*node]*node, numbers map[string]int) *node {
	blueprint := s.blueprintOf(n)
	twin := s.newNode(blueprint.Shape(), true)
	twin.Rec.Adopt(blueprint)
	for _, m := range []store.Mark{store.Inner, store.Instance, store.Deleted} {
		twin.Mark(m, n.Is(m))
	}
	if name := nameOf(twin); name != "" && !n.Is(store.Inner) {
		twin.Rec.Put(store.NameSlot, store.Given(s.freshName(name, numbers)))
	}
	twins[n] = twin
	for child := range n.Children(store.Spawned) {
		if child.Is(store.Inner) || !child.Is(store.Deleted) {
			twin.Insert(s.copyTree(child, twins, numbers), nil)
		}
	}
	return twin
}

func (s *scene) freshName(name string, numbers map[string]int) string {
	stem := strings.TrimRight(name, "0123456789")
	number, _ := strconv.ParseInt(name[len(stem):], 10, 24)
	numbers[stem] = max(numbers[stem], int(number), 1)
	for {
		numbers[stem]++
		if name = stem + strconv.Itoa(numbers[stem]); !s.nameTaken(name) {
			return name
		}
	}
}

// nameTaken counts objects that play has removed too.
func (s *scene) nameTaken(name string) bool {
	return len(lens{scene: s, absent: store.Deleted}.named(s.root, name)) > 0
}
