package merge

import (
	"slices"
	"strings"
)

// bundle is some entries that make sense only as one side has them all.
type bundle struct {
	question question
	// subject is what the conflict is said to be about.
	subject         *entry
	property, cause string
	members         []*entry
}

func (b *bundle) add(e *entry) {
	e.bundle = b
	b.members = append(b.members, e)
}

// describe shows the members that differ between the sides.
func (b *bundle) describe(w *namer) Conflict {
	c := Conflict{Object: w.object(b.subject.any()), Property: b.property, Cause: b.cause}
	for side := range c.Values {
		var nodes []*Node
		for _, e := range b.members {
			if n := e.nodes[side]; n != nil && !sameValue(e.nodes[Ours], e.nodes[Theirs]) {
				nodes = append(nodes, n)
			}
		}
		slices.SortFunc(nodes, func(a, b *Node) int { return a.Offset - b.Offset })
		var words []string
		for _, n := range nodes {
			words = append(words, strings.Fields(n.Text)...)
		}
		if len(words) > 0 {
			c.Values[side] = new(strings.Join(words, " "))
		}
	}
	return c
}

// bundleDoubt keeps the values of what may be two objects from being mixed.
func (e *entry) bundleDoubt() {
	ours, theirs := e.nodes[Ours], e.nodes[Theirs]
	if !e.doubtful || ours == nil || theirs == nil || sameValue(ours, theirs) {
		return
	}
	b := &bundle{question: question{about: e, kind: ofDoubt}, subject: e, cause: "changed so much that it may not be the same object in ours and theirs"}
	if e.nodes[Base] == nil {
		b.question.kind, b.cause = ofBundle, "added by both sides under one name, with other values"
	} else if e.changeIn(Ours) == nil || e.changeIn(Theirs) == nil {
		return
	}
	e.eachKeyed(func(child *entry) {
		if !child.any().holdsObjects() {
			b.add(child)
		}
	})
}

func isWithin(address, other string) bool {
	return address == other || strings.HasPrefix(address, other+"/")
}

// bundleRemoval sets a new object that [Removes] something against the other side's
// change to that.
func bundleRemoval(removal *Node, side Side) {
	parent := entryOf(removal.Parent).nodes[side.other()]
	if parent == nil || removal.entry.nodes[Base] != nil || removal.entry.nodes[side.other()] != nil {
		return
	}
	for _, n := range parent.Children {
		if n.Role != Object || !n.Has(Unites) || n.Has(Removes) || !isWithin(n.Name, removal.Name) || n.entry.changeIn(side.other()) == nil {
			continue
		}
		b := &bundle{question: question{about: n.entry, kind: ofBundle}, subject: n.entry, cause: "removed in " + side.String() + " and changed in " + side.other().String()}
		b.add(removal.entry)
		b.add(n.entry)
		n.entry.mixAbove()
		return
	}
}
