package merge

import (
	"slices"
	"strings"
)

// remark is a comment or a blank, with the entries of the solid siblings around it.
type remark struct {
	*Node
	before, after *entry
}

func remarksOf(n *Node) []remark {
	if n == nil {
		return nil
	}
	var (
		list    []remark
		last    *entry
		waiting int
	)
	for _, child := range n.Children {
		if child.isCarried() {
			continue
		}
		if !child.isSolid() {
			list = append(list, remark{Node: child, before: last})
			continue
		}
		last = child.entry
		for ; waiting < len(list); waiting++ {
			list[waiting].after = last
		}
	}
	return list
}

// remarkKey is what two versions of a remark have in common. A part that is left out is zero.
type remarkKey struct {
	role          Role
	clings        bool
	text          string
	before, after *entry
}

// clings is true of a remark that ends the line of what is before it.
func (n *Node) clings() bool { return !n.isSolid() && !startsLine(n.Gap) && n.Offset > 0 }

func startsLine(gap string) bool { return strings.ContainsAny(gap, "\r\n") }

// bySubject goes by what the remark is about: the sibling on its line, or else the one below.
func (r remark) bySubject() remarkKey {
	if r.clings() {
		return remarkKey{role: r.Role, clings: true, before: r.before}
	}
	return remarkKey{role: r.Role, after: r.after}
}

func (r remark) byTextAndSubject() remarkKey {
	key := r.bySubject()
	key.text = r.Value
	return key
}

func (r remark) byTextAndPlace() remarkKey {
	return remarkKey{role: r.Role, clings: r.clings(), text: r.Value, before: r.before}
}

func (r remark) byText() remarkKey { return remarkKey{role: r.Role, text: r.Value} }

// linkComments pairs the comments and blanks among the children, by ever weaker evidence.
func (e *entry) linkComments() {
	old := remarksOf(e.nodes[Base])
	for _, r := range old {
		newEntry(Base, r.Node)
	}
	var added [3][]remark
	for _, side := range bothSides {
		fresh := remarksOf(e.nodes[side])
		for _, key := range []func(remark) remarkKey{remark.byTextAndSubject, remark.byTextAndPlace, remark.byText, remark.bySubject} {
			joinRemarks(old, fresh, side, key)
		}
		if side == Theirs {
			joinRemarks(added[Ours], fresh, side, remark.byTextAndSubject)
		}
		for _, r := range fresh {
			if r.entry == nil {
				newEntry(side, r.Node)
				added[side] = append(added[side], r)
			}
		}
	}
}

// joinRemarks pairs, in order, the remarks with equal keys that are still single.
func joinRemarks(known, fresh []remark, side Side, key func(remark) remarkKey) {
	waiting := map[remarkKey][]*entry{}
	for _, r := range known {
		if r.entry.nodes[side] == nil {
			waiting[key(r)] = append(waiting[key(r)], r.entry)
		}
	}
	for _, r := range fresh {
		if k := key(r); r.entry == nil && len(waiting[k]) > 0 {
			waiting[k][0].join(side, r.Node)
			waiting[k] = waiting[k][1:]
		}
	}
}

// isNewComment is true of a comment that only one side has.
func (n *Node) isNewComment() bool {
	versions := n.entry.nodes
	return n.Role == Comment && !n.isCarried() && versions[Base] == nil && (versions[Ours] == nil || versions[Theirs] == nil)
}

// commentsOn returns those comments directly above a node and on its last line that count.
func commentsOn(n *Node, counts func(*Node) bool) (above, beside []*Node) {
	siblings := n.Parent.Children
	if !n.isSolid() || n.Has(InTag) {
		return nil, nil
	}
	first, end := n.index, n.index+1
	for first > 0 && counts(siblings[first-1]) && !siblings[first-1].clings() {
		first--
	}
	for end < len(siblings) && counts(siblings[end]) && siblings[end].clings() {
		end++
	}
	return siblings[first:n.index], siblings[n.index+1 : end]
}

func (n *Node) isCarried() bool { return n.entry != nil && n.entry.carried }

// carryComments pairs the comments on an object that one side has moved to another parent,
// if it has taken them along. They are then written wherever the object is.
func (e *entry) carryComments(mover Side) {
	var (
		remarks [3][]remark
		texts   [3][]string
	)
	for side, n := range e.nodes {
		if n == nil {
			return
		}
		entryOf(n.Parent).linkKeyed()
		above, beside := commentsOn(n, func(c *Node) bool { return c.Role == Comment })
		for _, comment := range slices.Concat(above, beside) {
			remarks[side], texts[side] = append(remarks[side], remark{Node: comment}), append(texts[side], comment.Value)
		}
	}
	if len(texts[Base]) == 0 || !slices.Equal(texts[Base], texts[mover]) {
		return
	}
	for _, side := range [...]Side{Base, Ours, Theirs} {
		if side != Base {
			joinRemarks(remarks[Base], remarks[side], side, remark.byTextAndSubject)
			joinRemarks(remarks[Base], remarks[side], side, remark.bySubject)
		}
		for _, r := range remarks[side] {
			if r.entry == nil {
				newEntry(side, r.Node).carried = true
			}
		}
	}
	e.commentsFrom = mover.other()
}
