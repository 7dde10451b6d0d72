package replica

import (
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// numbering gives the objects of a blueprint the numbers by which binary updates know them: from 1,
// in document order. An object from play has the count of those plus its id.
type numbering struct {
	tree     *tree.Tree
	revision int
	nodes    []*tree.Node
	numbers  map[*tree.Node]int
	// objects caches the log's entries for the nodes.
	objects []*object
	// digest is the same in two copies only if their numbers mean the same objects.
	digest uint64
}

func (g *Log) numberingOf(l *Level) *numbering {
	if x := g.numbering; x != nil && x.tree == l.Tree && x.revision == l.Tree.BlueprintRevision() {
		return x
	}
	x := &numbering{tree: l.Tree, revision: l.Tree.BlueprintRevision(), numbers: make(map[*tree.Node]int, l.Tree.Count())}
	x.add(l.Tree.Root(), true)
	x.digest, x.objects = digestOf(x.digest, l.Title), make([]*object, len(x.nodes))
	g.numbering = x
	return x
}

// add numbers a subtree. An object is known by its class and a name that none of its siblings has,
// and otherwise by its class and values.
func (x *numbering) add(n *tree.Node, isKnownByName bool) {
	x.nodes = append(x.nodes, n)
	x.numbers[n] = len(x.nodes)
	x.digest = digestOf(digestOf(x.digest, n.Class()), x.name(n))
	if !isKnownByName {
		r := x.tree.Record(n, tree.Blueprint)
		for slot, text := range r.Authored() {
			x.digest += digestOf(digestOf(0, r.Table().Name(slot)), text) // in any order
		}
	}
	if n.First != nil {
		namesakes := map[string]int{}
		for child := range tree.Blueprint.Children(n) {
			namesakes[x.name(child)]++
		}
		for child := range tree.Blueprint.Children(n) {
			name := x.name(child)
			x.add(child, name != "" && namesakes[name] == 1)
		}
	}
	x.digest = digestOf(x.digest, "")
}

func (x *numbering) name(n *tree.Node) string {
	name, _ := x.tree.Record(n, tree.Blueprint).Stored(store.NameSlot)
	return name
}

// digestOf continues a digest with a text, less its carriage returns, as FNV-1a does. Updates
// hold its results, so it must never change.
func digestOf(digest uint64, text string) uint64 {
	const prime, end = 0x100000001b3, 0xFF // no UTF-8 has that byte
	for i := range len(text) {
		if text[i] != '\r' {
			digest = (digest ^ uint64(text[i])) * prime
		}
	}
	digest = (digest ^ end) * prime
	return digest ^ digest>>32
}

// numberOf returns an object's number, or zero if other copies know it by none.
func (x *numbering) numberOf(o *object) int {
	if o.numberedIn != x {
		o.number, o.numberedIn = x.numbers[o.record.Node()], x
	}
	if o.number == 0 && o.id != 0 {
		return len(x.nodes) + o.id
	}
	return o.number
}

// objectNumbered returns nil for a spawned object that isn't here.
func (g *Log) objectNumbered(x *numbering, number int) *object {
	if number > len(x.nodes) {
		return g.byID[number-len(x.nodes)]
	}
	if x.objects[number-1] == nil {
		x.objects[number-1] = g.object(x.nodes[number-1].Rec)
	}
	return x.objects[number-1]
}
