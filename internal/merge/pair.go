package merge

import (
	"slices"
	"sync"

	"github.com/propbag/propbag/internal/match"
)

// pairObjects gives an entry to each object of three files, of which the base may be nil.
func pairObjects(files [3]*Node) {
	top := new(entry)
	for side, file := range files {
		if file != nil {
			top.join(Side(side), file)
		}
	}
	known := Base
	if files[Base] == nil {
		known = Ours
	}
	files[known].EachObject(func(n *Node) { newEntry(known, n) })
	var pairings []*pairing
	for side := known + 1; side <= Theirs; side++ {
		pairings = append(pairings, &pairing{old: files[known], fresh: files[side], known: known, side: side})
	}
	var (
		sides sync.WaitGroup
		// Describing a node may expand it, and the pairings share the old file.
		describingOld sync.Mutex
	)
	for _, p := range pairings {
		sides.Go(p.joinUnchanged)
	}
	sides.Wait()
	for _, p := range pairings {
		sides.Go(func() {
			p.nodes = map[*match.Object]*Node{}
			p.describe(p.fresh, &p.after)
			describingOld.Lock()
			p.describe(p.old, &p.before)
			describingOld.Unlock()
			match.Pair(&p.before, &p.after)
		})
	}
	sides.Wait()
	for _, p := range pairings {
		p.finish()
	}
	if known == Base {
		uniteAdditions(files)
	}
}

// pairing finds the objects of one side among those of a version that has its entries.
type pairing struct {
	old, fresh  *Node
	known, side Side
	// shown has the unchanged objects that the matcher is shown all the same.
	shown map[*entry]showing
	// before and after are what the matcher is given, and nodes has the node of each object there.
	before, after match.Object
	nodes         map[*match.Object]*Node
}

// finish takes the matcher's answers, and gives an entry to each object that is left.
func (p *pairing) finish() {
	p.takePartners(&p.after)
	p.joinLeftovers(p.old, p.fresh)
	p.fresh.EachObject(func(n *Node) {
		if n.entry == nil {
			newEntry(p.side, n)
		} else if old := n.entry.nodes[p.known]; old.Text != n.Text {
			p.joinLeftovers(old, n)
		} else {
			p.joinAimed(old, n)
		}
	})
}

func (p *pairing) isPaired(n *Node) bool {
	return n.entry != nil && n.entry.nodes[p.known] != nil && n.entry.nodes[p.side] != nil
}

// describe adds the objects below a node to the matcher's. One that is paired already
// is a neighbour and a sample of values at most.
func (p *pairing) describe(n *Node, above *match.Object) {
	n.eachOwnObject(func(child *Node) {
		if !p.isPaired(child) {
			o := objectOf(child)
			above.Add(o, "")
			p.nodes[o] = child
			p.describe(child, o)
		} else if o := p.standIn(child); o != nil {
			above.Add(o, "")
		}
	})
}

func objectOf(n *Node) *match.Object {
	const usualValues = 8
	o := &match.Object{Class: n.Key, Name: n.Name}
	if !n.isContainer() {
		o.Values = []match.Value{{Text: n.Value}}
	}
	o.Values = slices.Grow(o.Values, min(len(n.Expanded().Children), usualValues))
	n.eachValue("", func(key string, v *Node) {
		switch {
		case v.Has(IsUID):
			o.UID = v.Value
		case v.Has(IsID):
			o.ID = v.Value
		case v.Role == Label, v.Has(IsName | Implied | Bookkeeping | Counter):
		default:
			o.Put(match.Value{Name: matcherName(key, v), Text: v.Value, Property: v.rules().Declared})
		}
	})
	return o
}

// matcherName gives the one name that the matcher looks for as it expects it, and keeps
// other values from being taken for a name or a uid.
func matcherName(key string, v *Node) string {
	if v.Name == "formerNames" {
		return v.Name
	}
	return "." + key
}

func (p *pairing) takePartners(above *match.Object) {
	for _, o := range above.Children {
		if fresh, old := p.nodes[o], p.nodes[o.Partner]; fresh != nil && old != nil && !fresh.Has(Aimed) && !old.Has(Aimed) {
			old.entry.join(p.side, fresh)
		}
		p.takePartners(o)
	}
}

// joinLeftovers pairs children of two partners that the matcher has left single, and that
// follow the same known neighbour.
func (p *pairing) joinLeftovers(old, fresh *Node) {
	p.joinAimed(old, fresh)
	gone := p.leftoversIn(old)
	if len(gone) == 0 {
		return
	}
	for neighbour, come := range p.leftoversIn(fresh) {
		candidates := gone[neighbour]
		isOnlyFit := len(candidates) == 1 && len(come) == 1
		for _, n := range come {
			if n.entry == nil {
				candidates = p.joinFirstFit(candidates, n, isOnlyFit)
			}
		}
	}
}

// joinAimed pairs the children of two partners that are [Aimed] at the same thing.
func (p *pairing) joinAimed(old, fresh *Node) {
	type aim struct{ class, name, more string }
	waiting := map[aim][]*entry{}
	old.eachOwnObject(func(n *Node) {
		if n.Has(Aimed) && !p.isPaired(n) {
			key := aim{n.Key, n.Name, n.Value}
			waiting[key] = append(waiting[key], n.entry)
		}
	})
	if len(waiting) == 0 {
		return
	}
	fresh.eachOwnObject(func(n *Node) {
		for _, key := range [...]aim{{n.Key, n.Name, n.Value}, {n.Key, n.Name, ""}} {
			if n.entry == nil && len(waiting[key]) > 0 {
				waiting[key][0].join(p.side, n)
				waiting[key] = waiting[key][1:]
			}
		}
	})
}

// leftoversIn returns the single objects in a node, by the paired one that precedes them.
func (p *pairing) leftoversIn(parent *Node) map[*entry][]*Node {
	leftovers := map[*entry][]*Node{}
	var neighbour *entry
	parent.eachOwnObject(func(n *Node) {
		if p.isPaired(n) {
			neighbour = n.entry
		} else {
			leftovers[neighbour] = append(leftovers[neighbour], n)
		}
	})
	return leftovers
}

// joinFirstFit returns the candidates that come after the one that it has joined.
//
// A pair is sure if it differs only in class or only in name, or if it is the only fit and
// most values agree. Others are doubtful: one object may have changed beyond recognition, or
// have given way to another.
func (p *pairing) joinFirstFit(candidates []*Node, fresh *Node, isOnlyFit bool) []*Node {
	const mostTried = 16
	for i, old := range candidates[:min(len(candidates), mostTried)] {
		a, b := objectOf(old), objectOf(fresh)
		haveOtherIDs := a.UID != "" && a.UID != b.UID || a.ID != "" && b.ID != "" && a.ID != b.ID
		isReclassed := a.Class != b.Class && a.Name == b.Name && haveSameValues(a, b)
		if haveOtherIDs || old.Has(Unites) || !isReclassed && (a.Class != b.Class || p.known != Base) {
			continue
		}
		isRenamed := len(a.Values) > 0 && haveSameValues(a, b)
		isEdited := isOnlyFit && a.Name == b.Name && 2*agreeingValues(a, b) >= min(len(a.Values), len(b.Values))
		old.entry.join(p.side, fresh)
		old.entry.doubtful = old.entry.doubtful || !isReclassed && !isRenamed && !isEdited
		return candidates[i+1:]
	}
	return candidates
}

func agreeingValues(a, b *match.Object) (count int) {
	texts := map[string]string{}
	for _, v := range a.Values {
		texts[v.Name] = v.Text
	}
	for _, v := range b.Values {
		if text, ok := texts[v.Name]; ok && text == v.Text {
			count++
		}
	}
	return count
}

// haveSameValues is false of objects that say nothing but their class.
func haveSameValues(a, b *match.Object) bool {
	if len(a.Values) != len(b.Values) {
		return false
	}
	for i, v := range a.Values {
		if v.Name != b.Values[i].Name || v.Text != b.Values[i].Text {
			return false
		}
	}
	return len(a.Values) > 0 || a.Name != ""
}
