package merge

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// goesWith returns what holds a deleted entry and was deleted with it, or nil. The two
// stay or go together.
func (e *entry) goesWith() *entry {
	deleter := e.deleter()
	if deleter == Base {
		return nil
	}
	keeper := deleter.other()
	for above := e.parentIn(keeper); above != nil && above.deleter() == deleter; above = above.parentIn(keeper) {
		if !above.any().Has(Optional) {
			return above
		}
	}
	return nil
}

// stays reports whether an object or a container is kept, provided that its parent is.
func (r *rendering) stays(e *entry) bool {
	deleter := e.deleter()
	switch {
	case e.bundle != nil:
		return e.nodes[r.sideOf(e.bundle)] != nil
	case e.nodes[Ours] == nil && e.nodes[Theirs] == nil:
		return false
	case deleter == Base:
		return !r.lacksEssential(e)
	case e.any().Has(Optional), e.goesWith() != nil:
		return true
	}
	objection, isKnown := r.objections[e]
	if !isKnown {
		objection = r.objectionTo(e)
		r.objections[e] = objection
	}
	return objection != nil && r.settle(question{about: e, kind: ofDeletion}, func() Conflict { return *objection }) != deleter
}

// objectionTo returns the conflict of one side's deletion with what the other has done, or nil.
func (s *structure) objectionTo(e *entry) *Conflict {
	deleter := e.deleter()
	keeper := deleter.other()
	c := s.conflictAt(e, "deleted in "+deleter.String()+" and ")
	var change *entry
	others := e.changesIn(keeper, nil)
	isMoved := e.parentIn(keeper) != e.parentIn(Base)
	if len(others) > 0 && !isMoved {
		change, others = others[0], others[1:]
	}
	switch {
	case isMoved:
		c.Cause += "moved in " + keeper.String()
		c.Values[Base], c.Values[keeper] = s.parent(e.nodes[Base]), s.parent(e.nodes[keeper])
	case change != nil && change.any().Role == Object:
		c.Cause += "given " + s.object(change.nodes[keeper]) + " in " + keeper.String()
	case change != nil:
		what := s.conflictAt(change, "")
		c.Cause += "changed in " + keeper.String()
		c.Property, c.Values = what.Property, what.Values
		if e.any().Role == Object {
			c.Cause = "the object is " + c.Cause
		}
		if what.Object != c.Object {
			c.Cause += ", at " + what.Object
		}
	case e.usedBy != nil:
		user := e.usedBy.nodes[keeper]
		c.Cause += "used in " + keeper.String() + " by " + s.place(user)
	default:
		return nil
	}
	c.Cause += s.alsoAtStake(others)
	return &c
}

// alsoAtStake words the further changes that a deletion would take with it.
func (s *structure) alsoAtStake(changes []*entry) string {
	const mostNamed = 3
	var places []string
	for _, change := range changes[:min(len(changes), mostNamed)] {
		if n := change.any(); n.Role == Object {
			places = append(places, s.object(n))
		} else {
			places = append(places, s.place(n))
		}
	}
	if more := len(changes) - mostNamed; more > 0 {
		places = append(places, strconv.Itoa(more)+" more")
	}
	if len(places) == 0 {
		return ""
	}
	return "; also at stake: " + strings.Join(places, ", ")
}

func (r *rendering) sideOf(b *bundle) Side {
	return r.settle(b.question, func() Conflict { return b.describe(&r.namer) })
}

// parentOf returns what holds an entry in the result.
func (r *rendering) parentOf(e *entry) *entry {
	if side, isMoved := r.places[e]; isMoved {
		return e.parentIn(side)
	}
	if e.nodes[Ours] != nil {
		return e.parentIn(Ours)
	}
	return e.parentIn(Theirs)
}

// isAlive reports whether the result has an entry.
func (r *rendering) isAlive(e *entry) bool {
	for ; e != nil; e = r.parentOf(e) {
		if !r.stays(e) {
			return false
		}
	}
	return true
}

var errTangled = errors.New("the two sides have moved objects in ways that can't be untangled")

// placeMoved decides the parent of each object that has different ones on the two sides.
func (r *rendering) placeMoved() error {
	for _, e := range r.moved {
		side, sure := Pick(e.parentIn(Base), e.parentIn(Ours), e.parentIn(Theirs))
		if !sure {
			side = r.settle(question{about: e, kind: ofParent}, func() Conflict { return r.moveConflict(e, "moved to two places") })
		}
		r.places[e] = side
	}
	const mostRounds = 8
	for range mostRounds {
		if !r.breakCycles() && !r.rescueOrphans() {
			return nil
		}
	}
	return errTangled
}

func (r *rendering) moveConflict(e *entry, cause string) Conflict {
	c := r.conflictAt(e, cause)
	for side, n := range e.nodes {
		c.Values[side] = r.parent(n)
	}
	return c
}

// breakCycles finds objects that the sides have moved into each other, and takes their
// places from one side. It reports whether there were any.
func (r *rendering) breakCycles() (found bool) {
	for _, e := range r.moved {
		var chain []*entry
		above := e
		for ; above != nil && !slices.Contains(chain, above); above = r.parentOf(above) {
			chain = append(chain, above)
		}
		if above != e {
			continue
		}
		found = true
		side := r.settle(question{about: e, kind: ofCycle}, func() Conflict { return r.moveConflict(e, "the two sides' moves would put it inside itself") })
		for _, link := range chain {
			if _, isMoved := r.places[link]; isMoved {
				r.places[link] = side
			}
		}
	}
	return found
}

// rescueOrphans takes back each move into something that is deleted, and reports whether
// there were any.
func (r *rendering) rescueOrphans() (found bool) {
	for _, e := range r.moved {
		other := r.places[e].other()
		if !r.isAlive(r.parentOf(e)) && r.isAlive(e.parentIn(other)) {
			r.places[e], found = other, true
			if r.breakCycles() {
				return true
			}
		}
	}
	return found
}
