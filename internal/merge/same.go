package merge

import (
	"hash/maphash"
	"math/big"
	"strings"
)

// sameText compares two versions byte for byte. Either may be nil.
func sameText(a, b *Node) bool {
	return a == b || a != nil && b != nil && a.Text == b.Text
}

// sameValue compares two versions by what they mean. Either may be nil.
func sameValue(a, b *Node) bool {
	isAbsent := func(n *Node) bool { return n == nil || n.Has(Implied) }
	switch {
	case isAbsent(a) || isAbsent(b):
		return isAbsent(a) && isAbsent(b)
	case a.isContainer() || b.isContainer():
		return a.Text == b.Text || digest(a) == digest(b)
	case a.Has(Numeric) && b.Has(Numeric):
		return sameNumber(a.Value, b.Value)
	}
	return a.rules().Declared.Same(a.Value, b.Value)
}

// sameNumber is exact, since an id may have more digits than a float64 keeps.
func sameNumber(a, b string) bool {
	const longest = 64
	if a == b || len(a)+len(b) > longest || strings.ContainsAny(a+b, "eEpP/") {
		return a == b
	}
	x, isNumber := new(big.Rat).SetString(a)
	y, isOther := new(big.Rat).SetString(b)
	return isNumber && isOther && x.Cmp(y) == 0
}

var seed = maphash.MakeSeed()

// digest is equal for two nodes that mean the same, whatever their layout and bookkeeping.
func digest(n *Node) uint64 {
	type content struct {
		key, value     string
		keyed, ordered uint64
	}
	c := content{key: n.Key}
	if !n.isContainer() || n.Has(Aimed) {
		c.value = n.Value
	}
	for _, child := range n.Expanded().Children {
		switch {
		case !child.isSolid(), child.Has(Implied | Bookkeeping | Counter):
		case child.isKeyed():
			c.keyed += digest(child)
		default:
			c.ordered = maphash.Comparable(seed, [2]uint64{c.ordered, digest(child)})
		}
	}
	return maphash.Comparable(seed, c)
}

// changeIn returns the first thing in an entry that a side has changed or added, or nil.
// What would be no loss if the other side's deletion stood doesn't count: layout,
// bookkeeping, deleted objects and comments, and objects that the other side has moved out.
func (e *entry) changeIn(side Side) *entry {
	old, now := e.nodes[Base], e.nodes[side]
	switch n := e.any(); {
	case n.Role == Blank, n.Has(Bookkeeping | Counter), sameText(old, now) && !e.mixed:
		return nil
	case now == nil && n.Role != Keyed:
		return nil
	case n.Role == Object && old == nil:
		return e
	case !e.isContainer() && (now != nil || !old.isContainer()):
		if sameValue(old, now) {
			return nil
		}
		return e
	}
	e.link()
	for _, version := range [...]*Node{now, old} {
		if version == nil {
			continue
		}
		for _, child := range version.Children {
			if change := e.changeInChild(child.entry, side, version == now); change != nil {
				return change
			}
		}
	}
	return nil
}

func (e *entry) changeInChild(child *entry, side Side, isOnSide bool) *entry {
	isObject := child.any().Role == Object
	switch {
	case !isOnSide && (isObject || child.nodes[side] != nil):
		return nil
	case isObject && child.parentIn(Base) != e:
		return child
	case isObject && child.nodes[side.other()] != nil && child.parentIn(side.other()) != e:
		return nil
	}
	return child.changeIn(side)
}
