package merge

import (
	"strconv"
)

// value merges an entry as a whole. It returns the version that the text is of, or nil if
// the result lacks the entry.
func (r *rendering) value(e *entry) (*Node, string) {
	side, joined := r.valueSide(e)
	n := e.nodes[side]
	switch {
	case n == nil:
		return nil, ""
	case joined != nil:
		return n, *joined
	case len(e.needs) == 0 || !sameText(n, e.nodes[e.needs[0].user]):
		return n, n.Text
	case r.lacks(e, ""):
		n = e.nodes[e.needs[0].user.other()]
		if n == nil {
			return nil, ""
		}
		return n, n.Text
	}
	return n, r.followRenames(e, n.Text)
}

// valueSide returns the side to take, and the text if that is a mix of both.
func (r *rendering) valueSide(e *entry) (Side, *string) {
	base, ours, theirs := e.nodes[Base], e.nodes[Ours], e.nodes[Theirs]
	n, deleter := e.any(), e.deleter()
	if deleter != Base && (n.Role == Label || e.goesWith() != nil) {
		return deleter.other(), nil
	}
	side, sure := pickBy(base, ours, theirs, sameText)
	if !sure {
		side, sure = pickBy(base, ours, theirs, sameValue)
	}
	if ours != nil && theirs != nil && (!sure || r.lacks(e, "")) {
		if text, ok := r.join(e); ok {
			return Ours, &text
		}
	}
	switch {
	case sure:
		return side, nil
	case n.Has(Counter):
		return higher(ours, theirs), nil
	case n.Has(Bookkeeping), n.Role == Blank:
		if n.Has(IsUID) && ours != nil && theirs != nil {
			r.replacedUIDs[theirs.Value] = ours.Value
		}
		return Ours, nil
	case base != nil && ours.Has(Prose) && theirs.Has(Prose):
		return Ours, new(r.prose(e))
	}
	return r.settle(question{about: e}, func() Conflict { return r.conflictAt(e, causeOf(e)) }), nil
}

func causeOf(e *entry) string {
	if deleter := e.deleter(); deleter != Base {
		return "deleted in " + deleter.String() + " and changed in " + deleter.other().String()
	}
	if e.nodes[Base] == nil {
		return "added in two ways"
	}
	return ChangedTwoWays
}

func higher(ours, theirs *Node) Side {
	count := func(n *Node) int64 {
		if n == nil {
			return -1
		}
		value, _ := strconv.ParseInt(n.Value, 10, 64) // what is no number counts as 0
		return value
	}
	if count(theirs) > count(ours) {
		return Theirs
	}
	return Ours
}

// join lets the format merge the parts of a value.
func (r *rendering) join(e *entry) (string, bool) {
	join := e.nodes[Ours].rules().Join
	if join == nil || e.nodes[Theirs].rules().Join == nil {
		return "", false
	}
	return join(Joining{
		Nodes: e.nodes,
		Lacks: func(key string) bool { return r.lacks(e, key) },
		Settle: func(c Conflict) Side {
			return r.settle(question{about: e, part: c.Property}, func() Conflict {
				c.Object = r.object(e.any())
				return c
			})
		},
	})
}

// prose merges a value line by line, at our indentation.
func (r *rendering) prose(e *entry) string {
	var texts [3]string
	for side, n := range e.nodes {
		texts[side] = r.syntax.Reindent(n, n.Text, e.nodes[Ours].Indent)
	}
	return mergeLines(texts, func(line int, lines [3]*string) Side {
		return r.settle(question{about: e, part: strconv.Itoa(line)}, func() Conflict {
			c := r.conflictAt(e, ChangedTwoWays)
			if startsLine(texts[Base]) {
				c.Values = lines
			}
			return c
		})
	})
}
