package level

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
)

// identity tells an object of the blueprint from its siblings, in a way that
// another process, and a patched level, can follow.
type identity struct {
	class string
	// name is set if no sibling has it. Otherwise match has the object's attributes.
	name  string
	match []Property
	// content is a digest of its descendants. Twins counts the siblings that are
	// the same in that too, and twin those of them that come before it.
	content     uint64
	twin, twins int
	// kin is a digest of the other siblings with the same attributes, and 0 if
	// there are none. It finds the object after its own descendants were patched.
	kin uint64
}

func (id identity) String() string {
	text := "<" + id.class
	if id.name != "" {
		text += " name=" + report.Quote(id.name)
	}
	for _, p := range id.match[:min(len(id.match), 4)] {
		text += " " + p.Name + "=" + report.Quote(p.Text)
	}
	return text + ">"
}

// siblings indexes one parent's children in the blueprint.
type siblings struct {
	byName map[string][]*node
	// byAttributes and ids are filled when an object without a unique name needs them.
	byAttributes map[string][]*node
	byContent    map[twinKey][]*node
	byKin        map[twinKey]*node
	ids          map[*node]identity
}

type twinKey struct {
	attributes string
	content    uint64
}

// origin returns a node's values before play: its blueprint, or inside a spawned
// instance its prefab's.
func (s *scene) origin(n *node) *store.Record {
	if in(n, store.Spawned) {
		return s.blueprintOf(n)
	}
	r := new(store.Record)
	r.Reshape(n.Rec.Table().Shape(store.Override{}, n.Rec.Shape().Base))
	return r
}

func (s *scene) siblingsUnder(parent *node) *siblings {
	x := s.identities[parent]
	if x == nil {
		x = &siblings{byName: map[string][]*node{}}
		for n := range parent.Children(notBlueprint) {
			if name, _ := s.origin(n).Stored(store.NameSlot); name != "" {
				x.byName[name] = append(x.byName[name], n)
			}
		}
		if s.identities == nil {
			s.identities = map[*node]*siblings{}
		}
		s.identities[parent] = x
	}
	return x
}

func (s *scene) twinsUnder(parent *node) *siblings {
	x := s.siblingsUnder(parent)
	if x.ids != nil {
		return x
	}
	x.byAttributes, x.byContent, x.ids = map[string][]*node{}, map[twinKey][]*node{}, map[*node]identity{}
	for n := range parent.Children(notBlueprint) {
		id := identity{class: n.Class(), content: s.contentDigest(n)}
		for slot, text := range authored(s.origin(n)) {
			id.match = append(id.match, Property{Name: n.Rec.Table().Name(slot), Text: text})
		}
		key := twinKey{attributeKey(id.class, id.match), id.content}
		id.twin = len(x.byContent[key])
		x.ids[n], x.byContent[key] = id, append(x.byContent[key], n)
		x.byAttributes[key.attributes] = append(x.byAttributes[key.attributes], n)
	}
	x.byKin = map[twinKey]*node{}
	for attributes, group := range x.byAttributes {
		share := func(i int) uint64 { return digest(strconv.Itoa(i), strconv.FormatUint(x.ids[group[i]].content, 16)) }
		var sum uint64
		for i := range group {
			sum += share(i)
		}
		for i, n := range group {
			id := x.ids[n]
			id.kin, id.twins = sum-share(i), len(x.byContent[twinKey{attributes, id.content}])-1
			x.ids[n], x.byKin[twinKey{attributes, id.kin}] = id, n
		}
	}
	return x
}

func attributeKey(class string, attributes []Property) string {
	parts := make([]string, len(attributes))
	for i, p := range attributes {
		parts[i] = p.Name + "\x00" + p.Text
	}
	slices.Sort(parts)
	return class + "\x00" + strings.Join(parts, "\x00")
}

// digest is stored in save games, and so must never change.
func digest(parts ...string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(strings.Join(parts, "\x00"))) // a hash never fails
	return h.Sum64()
}

// contentDigest leaves out the order of children and the names of properties,
// which a patch may change.
func (s *scene) contentDigest(n *node) (sum uint64) {
	for child := range n.Children(notBlueprint) {
		var texts []string
		for _, text := range authored(s.origin(child)) {
			texts = append(texts, text)
		}
		slices.Sort(texts)
		sum += digest(append(texts, child.Class(), strconv.FormatUint(s.contentDigest(child), 16))...)
	}
	return sum
}

func (s *scene) identify(n *node) identity {
	if name, _ := s.origin(n).Stored(store.NameSlot); len(s.siblingsUnder(n.Parent).byName[name]) == 1 {
		return identity{class: n.Class(), name: name}
	}
	return s.twinsUnder(n.Parent).ids[n]
}

// recognise returns the child that has an identity, or why none surely does.
func (s *scene) recognise(parent *node, id identity) (*node, error) {
	var candidates []*node
	if id.name != "" {
		candidates = slices.DeleteFunc(slices.Clone(s.siblingsUnder(parent).byName[id.name]), func(n *node) bool { return n.Class() != id.class })
		if len(candidates) == 1 {
			return candidates[0], nil
		}
	} else if k := s.byClass[id.class]; k != nil {
		match := slices.Clone(id.match)
		for i, p := range match {
			if slot, ok := k.table.Lookup(p.Name); ok {
				match[i].Name = k.table.Name(slot)
			}
		}
		x, key := s.twinsUnder(parent), attributeKey(id.class, match)
		if same := x.byContent[twinKey{key, id.content}]; id.twin < len(same) && id.twins < len(same) { // with fewer twins, ranks have shifted
			return same[id.twin], nil
		}
		if n := x.byKin[twinKey{key, id.kin}]; n != nil {
			return n, nil
		}
		candidates = x.byAttributes[key]
	}
	if len(candidates) > 0 {
		return nil, fmt.Errorf("%v can no longer be told from others like it", id)
	}
	return nil, fmt.Errorf("%v is no longer in the level", id)
}
