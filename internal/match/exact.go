package match

import (
	"fmt"
	"hash/fnv"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Identity tells an object of the blueprint from its siblings by exactly what it is.
// Another process with the same files can follow it.
type Identity struct {
	Class string
	// Name is set if no sibling has it. Otherwise Values has the object's attributes.
	Name   string
	Values []source.Value
	// Content is a digest of its descendants. Twins counts the siblings that are the
	// same in that too, and Twin those of them that come before it.
	Content     uint64
	Twin, Twins int
	// Kin is a digest of the other siblings with the same attributes, and 0 if there
	// are none. It finds the object after its own descendants were patched.
	Kin uint64
}

func (id Identity) String() string {
	text := "<" + id.Class
	if id.Name != "" {
		text += " name=" + report.Quote(id.Name)
	}
	for _, v := range id.Values[:min(len(id.Values), 4)] {
		text += " " + v.Name + "=" + report.Quote(v.Text)
	}
	return text + ">"
}

// Identities gives and follows the identities of a tree's objects.
type Identities struct {
	tree *tree.Tree
	// unstamped is the identities that the objects had before they were given uids and
	// former names. It is nil in those.
	unstamped *Identities
	// byParent is a cache, made at the tree's blueprint revision madeAt.
	byParent map[*tree.Node]*siblings
	madeAt   int
}

// NewIdentities returns the identities of a tree.
func NewIdentities(t *tree.Tree) *Identities {
	x := &Identities{tree: t, unstamped: &Identities{tree: t}}
	tree.Track(t, &x.byParent)
	tree.Track(t, &x.unstamped.byParent)
	return x
}

// siblings indexes the children that one parent had before play.
type siblings struct {
	byName map[string][]*tree.Node
	// The rest is filled when an object without a unique name needs it.
	byValues  map[string][]*tree.Node
	byContent map[twinKey][]*tree.Node
	byKin     map[twinKey]*tree.Node
	ids       map[*tree.Node]Identity
}

type twinKey struct {
	values string
	digest uint64
}

// Of returns an object's identity.
func (x *Identities) Of(n *tree.Node) Identity {
	if name := x.name(n); len(x.namesUnder(n.Parent).byName[name]) == 1 {
		return Identity{Class: n.Class(), Name: name}
	}
	return x.twinsUnder(n.Parent).ids[n]
}

// Find returns the child that has an identity, or why none surely does. Class is the
// table of the identity's class, or nil if the level has none.
func (x *Identities) Find(parent *tree.Node, id Identity, class *store.Table) (*tree.Node, error) {
	n, err := x.find(parent, id, class)
	if err == nil {
		return n, nil
	}
	if n, again := x.unstamped.find(parent, id, class); again == nil {
		return n, nil
	}
	return nil, err
}

func (x *Identities) find(parent *tree.Node, id Identity, class *store.Table) (*tree.Node, error) {
	var candidates []*tree.Node
	if id.Name != "" {
		candidates = slices.DeleteFunc(slices.Clone(x.namesUnder(parent).byName[id.Name]), func(n *tree.Node) bool { return n.Class() != id.Class })
		if len(candidates) == 1 {
			return candidates[0], nil
		}
	} else if class != nil {
		values := slices.Clone(id.Values)
		for i, v := range values {
			if slot, ok := class.Lookup(v.Name); ok {
				values[i].Name = class.Name(slot)
			}
			if names.Alike(v.Name, "name") && !slices.ContainsFunc(values, func(v source.Value) bool { return v.Name == "name" }) {
				values[i].Name = "name" // as a load takes it
			}
		}
		children, key := x.twinsUnder(parent), valuesKey(id.Class, values)
		// With fewer twins than there were, their ranks have shifted.
		if same := children.byContent[twinKey{key, id.Content}]; id.Twin < len(same) && id.Twins < len(same) {
			return same[id.Twin], nil
		}
		if n := children.byKin[twinKey{key, id.Kin}]; n != nil {
			return n, nil
		}
		candidates = children.byValues[key]
	}
	if len(candidates) > 0 {
		return nil, fmt.Errorf("%v can no longer be told from others like it", id)
	}
	return nil, fmt.Errorf("%v is no longer in the level", id)
}

func (x *Identities) name(n *tree.Node) string {
	name, _ := x.tree.BeforePlay(n).Stored(store.NameSlot)
	return name
}

// names returns an object's name, or for the unstamped identities its former ones.
func (x *Identities) names(n *tree.Node) []string {
	r := x.tree.BeforePlay(n)
	if x.unstamped != nil {
		name, _ := r.Stored(store.NameSlot)
		return slices.DeleteFunc([]string{name}, func(name string) bool { return name == "" })
	}
	var o Object
	if slot, known := r.Table().Find(store.FormerNames); known {
		text, _ := r.Stored(slot)
		o.Put(Value{Name: store.FormerNames, Text: text})
	}
	return o.FormerNames
}

func (x *Identities) authored(n *tree.Node) iter.Seq2[store.Slot, string] {
	return func(yield func(store.Slot, string) bool) {
		for slot, text := range x.tree.BeforePlay(n).Authored() {
			if slot == store.NameSlot && x.unstamped == nil && len(x.names(n)) > 0 {
				text = x.names(n)[0]
				if text == "" { // it had no name at first
					continue
				}
			}
			isStamp := x.unstamped == nil && store.IsIdentity(n.Rec.Table().Name(slot))
			if !isStamp && !yield(slot, text) {
				return
			}
		}
	}
}

func (x *Identities) namesUnder(parent *tree.Node) *siblings {
	if x.madeAt != x.tree.BlueprintRevision() {
		x.byParent, x.madeAt = map[*tree.Node]*siblings{}, x.tree.BlueprintRevision()
	}
	children := x.byParent[parent]
	if children == nil {
		children = &siblings{byName: map[string][]*tree.Node{}}
		for n := range tree.ChildrenBeforePlay(parent) {
			for _, name := range x.names(n) {
				children.byName[name] = append(children.byName[name], n)
			}
		}
		x.byParent[parent] = children
	}
	return children
}

func (x *Identities) twinsUnder(parent *tree.Node) *siblings {
	children := x.namesUnder(parent)
	if children.ids != nil {
		return children
	}
	children.byValues, children.byContent = map[string][]*tree.Node{}, map[twinKey][]*tree.Node{}
	children.byKin, children.ids = map[twinKey]*tree.Node{}, map[*tree.Node]Identity{}
	for n := range tree.ChildrenBeforePlay(parent) {
		id := Identity{Class: n.Class(), Content: x.contentDigest(n)}
		for slot, text := range x.authored(n) {
			id.Values = append(id.Values, source.Value{Name: n.Rec.Table().Name(slot), Text: text})
		}
		key := twinKey{valuesKey(id.Class, id.Values), id.Content}
		id.Twin = len(children.byContent[key])
		children.ids[n] = id
		children.byContent[key] = append(children.byContent[key], n)
		children.byValues[key.values] = append(children.byValues[key.values], n)
	}
	for values, group := range children.byValues {
		children.relate(values, group)
	}
	return children
}

// relate completes the identities of siblings that have the same values.
func (s *siblings) relate(values string, group []*tree.Node) {
	share := func(i int) uint64 {
		return frozenDigest(strconv.Itoa(i), strconv.FormatUint(s.ids[group[i]].Content, 16))
	}
	var sum uint64
	for i := range group {
		sum += share(i)
	}
	for i, n := range group {
		id := s.ids[n]
		id.Kin = sum - share(i)
		id.Twins = len(s.byContent[twinKey{values, id.Content}]) - 1
		s.ids[n] = id
		s.byKin[twinKey{values, id.Kin}] = n
	}
}

func valuesKey(class string, values []source.Value) string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = v.Name + "\x00" + v.Text
	}
	slices.Sort(parts)
	return class + "\x00" + strings.Join(parts, "\x00")
}

// frozenDigest is stored in save games, and so must never change.
func frozenDigest(parts ...string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(strings.Join(parts, "\x00"))) // a hash never fails
	return h.Sum64()
}

// contentDigest leaves out the order of children and the names of properties, which
// a patch may change.
func (x *Identities) contentDigest(n *tree.Node) (sum uint64) {
	if n.First == nil {
		return 0
	}
	for child := range tree.ChildrenBeforePlay(n) {
		var texts []string
		for _, text := range x.authored(child) {
			texts = append(texts, text)
		}
		slices.Sort(texts)
		sum += frozenDigest(append(texts, child.Class(), strconv.FormatUint(x.contentDigest(child), 16))...)
	}
	return sum
}
