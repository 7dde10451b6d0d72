package merge

import (
	"errors"
	"slices"
)

// structure is three outlines whose objects have been paired.
type structure struct {
	namer
	top    *entry
	syntax Syntax
	// moved has the objects that ours and theirs have in different parents.
	moved []*entry
	// objections has what speaks against each deletion that has been looked at, or nil.
	objections map[*entry]*Conflict
}

// newStructure pairs the nodes of three files, of which the base may be nil.
func newStructure(files [3]*Node, syntax Syntax) *structure {
	pairObjects(files)
	s := &structure{top: files[Ours].entry, syntax: syntax, objections: map[*entry]*Conflict{}}
	for _, side := range bothSides {
		files[side].EachObject(func(n *Node) { s.survey(n, side) })
	}
	if files[Base] != nil {
		findNeeds(files, Ours)
		findNeeds(files, Theirs)
	}
	return s
}

// survey notes what ties an object to other places than its own.
func (s *structure) survey(n *Node, side Side) {
	e := n.entry
	parent, before, other := e.parentIn(side), e.parentIn(Base), e.parentIn(side.other())
	if before != nil && before != parent || other != nil && other != parent {
		e.mixAbove()
	}
	if side == Ours && other != nil && other != parent {
		s.moved = append(s.moved, e)
		if mover, sure := pick(before, parent, other); sure {
			e.carryComments(mover)
		}
	}
	if n.Has(Removes) {
		bundleRemoval(n, side)
	}
}

// rendering writes the result of a merge under one set of answers to its conflicts.
type rendering struct {
	*structure
	*judge
	// places has the side whose parent each moved object gets.
	places       map[*entry]Side
	replacedUIDs map[string]string
	// weight is what [weightOf] must give for the result when that is read back.
	weight int
	err    error
}

// render returns the merged text and its weight.
func (s *structure) render(j *judge) (text string, weight int, err error) {
	r := &rendering{structure: s, judge: j, places: map[*entry]Side{}, replacedUIDs: map[string]string{}}
	if err := r.placeMoved(); err != nil {
		return "", 0, err
	}
	text, _ = r.text(s.top, "", 0)
	return followUIDs(text, r.replacedUIDs), r.weight, r.err
}

// weightOf sums the depths of a node and of all below it. It changes if a text reads
// back with something missing, or in another parent than was meant.
func weightOf(n *Node, depth int) int {
	if !n.isSolid() || n.Has(InTag|Prose) && !n.isContainer() {
		return 0
	}
	weight := depth
	for _, child := range n.Children {
		weight += weightOf(child, depth+1)
	}
	return weight
}

// text returns the merged text of an entry, or false if the result lacks it.
func (r *rendering) text(e *entry, indent string, depth int) (string, bool) {
	whole := func(n *Node, text string) (string, bool) {
		if n == nil {
			return "", false
		}
		r.weight += weightOf(n, depth)
		return r.syntax.Reindent(n, text, indent), true
	}
	isContainer := e.isContainer()
	switch {
	case (isContainer || e.bundle != nil) && !r.stays(e):
		return "", false
	case e.bundle != nil:
		n := e.nodes[r.sideOf(e.bundle)]
		return whole(n, n.Text)
	case !isContainer:
		return whole(r.value(e))
	}
	if n := e.takenWhole(); n != nil {
		return whole(n, n.Text)
	}
	return r.container(e, indent, depth)
}

// takenWhole returns the version whose text is the result, or nil if the children must be merged.
func (e *entry) takenWhole() *Node {
	side, sure := pickBy(e.nodes[Base], e.nodes[Ours], e.nodes[Theirs], sameText)
	if e.mixed || !sure {
		return nil
	}
	return e.nodes[side]
}

var errFramed = errors.New("both sides have changed text that stands before or after a map's or a list's items")

func (r *rendering) container(e *entry, indent string, depth int) (string, bool) {
	e.link()
	l := newLayout(e, indent)
	children := r.childrenOf(e)
	l.parts = make([]Part, 0, len(children))
	for _, child := range children {
		if !r.goesWithSubject(child.any()) {
			r.addWithComments(l, child, depth+1)
		}
	}
	isContent := func(p Part) bool { return p.Node.Role != Label && p.Node.Role != Blank }
	if e.deleter() != Base && e.any().Has(Optional) && e.goesWith() == nil && !slices.ContainsFunc(l.parts, isContent) {
		return "", false
	}
	frame, ok := l.frame()
	if !ok {
		r.err = errFramed
	}
	r.weight += depth
	return r.syntax.Join(frame, l.parts, indent), true
}

// goesWithSubject is true of a comment that is written with the node that it is about.
func (r *rendering) goesWithSubject(n *Node) bool {
	if !n.isNewComment() {
		return n.isCarried()
	}
	step, siblings := 1, n.Parent.Children
	if n.clings() {
		step = -1
	}
	for i := n.index; i >= 0 && i < len(siblings); i += step {
		if next := siblings[i]; !next.isNewComment() || next.clings() != n.clings() {
			return next.isSolid() && !next.Has(InTag) && next.entry.nodes[Base] != nil
		}
	}
	return false
}

// addWithComments adds a child, and the comments that either side has added to it. Those
// stay even if the child goes.
func (r *rendering) addWithComments(l *layout, child placed, depth int) {
	var above, beside []*Node
	for _, n := range child.nodes[Ours:] {
		if n != nil && child.nodes[Base] != nil {
			entryOf(n.Parent).link()
			a, b := commentsOn(n, (*Node).isNewComment)
			above, beside = append(above, a...), append(beside, b...)
		}
	}
	if child.commentsFrom != Base {
		above, beside = commentsOn(child.nodes[child.commentsFrom], (*Node).isCarried)
	}
	for _, comment := range above {
		r.add(l, comment.entry, comment, depth)
	}
	r.add(l, child.entry, l.versionFor(child), depth)
	for _, comment := range beside {
		r.add(l, comment.entry, comment, depth)
	}
}

// add lays an entry out as one of its versions is, unless the result lacks it.
func (r *rendering) add(l *layout, e *entry, version *Node, depth int) {
	gap, indent := l.place(version)
	if text, ok := r.text(e, indent, depth); ok {
		l.parts = append(l.parts, Part{Node: version, Gap: gap, Text: text})
	}
}
