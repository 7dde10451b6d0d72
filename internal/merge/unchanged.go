package merge

import (
	"strconv"

	"github.com/propbag/propbag/internal/match"
)

// mostShown is about how many unchanged objects the matcher is shown. It needs some, to
// tell a rare value from a common one, and its time goes by their number.
var mostShown = 2000

// joinUnchanged pairs the objects of a large file that have the same bytes in both
// versions, and picks those of them that the matcher is shown. It expands no node, so that
// both sides can do it at once.
func (p *pairing) joinUnchanged() {
	count := 0
	p.old.EachObject(func(*Node) { count++ })
	if count <= mostShown {
		return
	}
	p.joinAlongside(p.old, p.fresh)

	looseNames := map[string]bool{}
	for _, file := range [...]*Node{p.old, p.fresh} {
		file.EachObject(func(n *Node) {
			if n.Name != "" && !p.isPaired(n) {
				looseNames[n.Name] = true
			}
		})
	}
	p.shown = map[*entry]showing{}
	seen := 0
	p.old.EachObject(func(n *Node) {
		seen++
		if seen%(count/mostShown+1) == 0 && p.isPaired(n) {
			p.shown[n.entry] = asSample
		}
	})
	p.showNeighbours(p.old, looseNames)
	p.showNeighbours(p.fresh, looseNames)
}

// showing is how much the matcher is shown of an unchanged object. The zero value is nothing.
type showing uint8

const (
	asNeighbour showing = iota + 1
	asSample
)

// showNeighbours shows the unchanged objects that stand next to a changed one, or that keep
// its name from being unique.
func (p *pairing) showNeighbours(parent *Node, looseNames map[string]bool) {
	siblings := objectsIn(parent)
	isLoose := func(i int) bool { return i >= 0 && i < len(siblings) && !p.isPaired(siblings[i]) }
	for i, n := range siblings {
		if isLoose(i) {
			p.showNeighbours(n, looseNames)
		} else if isLoose(i-1) || isLoose(i+1) || looseNames[n.Name] {
			p.shown[n.entry] = max(p.shown[n.entry], asNeighbour)
		}
	}
}

// standIn returns what the matcher is shown of an unchanged object, or nil. It has an id
// that only the object's two versions have.
func (p *pairing) standIn(n *Node) *match.Object {
	var o *match.Object
	switch p.shown[n.entry] {
	case asSample:
		o = objectOf(n)
	case asNeighbour:
		o = &match.Object{Class: n.Key, Name: n.Name}
	default:
		return nil
	}
	o.UID, o.ID = "\x00"+strconv.Itoa(n.entry.nodes[p.known].Offset), ""
	return o
}

func objectsIn(n *Node) []*Node {
	list := make([]*Node, 0, len(n.Children))
	n.eachOwnObject(func(o *Node) { list = append(list, o) })
	return list
}

// joinAlongside pairs the children with equal bytes of two nodes that are likely one.
func (p *pairing) joinAlongside(oldParent, freshParent *Node) {
	old, fresh := objectsIn(oldParent), objectsIn(freshParent)
	texts := func(nodes []*Node) []string {
		list := make([]string, len(nodes))
		for i, n := range nodes {
			list[i] = n.Text
		}
		return list
	}
	at, freshAt := 0, 0
	last := hunk{from: len(old), to: len(old), freshFrom: len(fresh), freshTo: len(fresh)}
	for _, h := range append(differences(texts(old), texts(fresh)), last) {
		for ; at < h.from; at, freshAt = at+1, freshAt+1 {
			p.joinWhole(old[at], fresh[freshAt])
		}
		if h.to-h.from == h.freshTo-h.freshFrom {
			for i, n := range old[h.from:h.to] {
				p.joinAlongsideIfAlike(n, fresh[h.freshFrom+i])
			}
		}
		at, freshAt = h.to, h.freshTo
	}
}

// joinAlongsideIfAlike goes into two changed groups whose text around their objects is the same.
func (p *pairing) joinAlongsideIfAlike(old, fresh *Node) {
	if old.holdsObjects() && fresh.holdsObjects() && ownText(old) == ownText(fresh) {
		p.joinAlongside(old, fresh)
	}
}

// ownText returns what stands in a group before its first object, and after its last.
func ownText(group *Node) [2]string {
	objects := objectsIn(group)
	first, last := objects[0], objects[len(objects)-1]
	return [2]string{group.Text[:first.Offset-group.Offset], group.Text[last.Offset+len(last.Text)-group.Offset:]}
}

// joinWhole pairs two objects with the same bytes, and all that is in them.
func (p *pairing) joinWhole(old, fresh *Node) {
	old.entry.join(p.side, fresh)
	if len(old.Children) == 0 {
		return
	}
	inOld, inFresh := objectsIn(old), objectsIn(fresh)
	for i := range min(len(inOld), len(inFresh)) {
		p.joinWhole(inOld[i], inFresh[i])
	}
}
