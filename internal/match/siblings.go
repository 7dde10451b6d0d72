package match

import "slices"

// siblings joins the children of two partners.
func (p *pairing) siblings(old, fresh []*Object) {
	p.siblingsByName(old, fresh)
	deepOf := func(o *Object) digest { return o.deep }
	joinUnique(p, old, fresh, deepOf)
	for _, g := range gaps(old, fresh) {
		p.twinsInPlace(g)
	}
	// Each round's pairs are known neighbours for the next.
	const mostRounds = 4
	for round, count := 0, -1; round < mostRounds && count != len(p.joined); round++ {
		count = len(p.joined)
		p.siblingsByLikeness(old, fresh)
	}
	p.twinsInOrder(old, fresh)
}

// gap is the siblings without partners that follow one pair of known neighbours.
type gap struct{ old, fresh []*Object }

// gaps returns the gaps that have objects in both versions. An object is in at most two:
// one that goes by the neighbour before it, and one by the neighbour after it.
func gaps(old, fresh []*Object) []gap {
	type run struct {
		before, after *Object // as old objects; nil at either end
		members       []*Object
	}
	runsOf := func(siblings []*Object, asOld func(*Object) *Object) []run {
		runs := []run{{}}
		for _, o := range siblings {
			last := &runs[len(runs)-1]
			if isSingle(o) {
				last.members = append(last.members, o)
			} else if isNeighbour := o.Partner.Parent == o.Parent.Partner; isNeighbour {
				last.after = asOld(o)
				runs = append(runs, run{before: asOld(o)})
			}
		}
		return slices.DeleteFunc(runs, func(r run) bool { return len(r.members) == 0 })
	}
	following, preceding := map[*Object]run{}, map[*Object]run{}
	for _, r := range runsOf(fresh, func(o *Object) *Object { return o.Partner }) {
		following[r.before], preceding[r.after] = r, r
	}
	var list []gap
	for _, r := range runsOf(old, func(o *Object) *Object { return o }) {
		first, hasFirst := following[r.before]
		if hasFirst {
			list = append(list, gap{r.members, first.members})
		}
		if second, ok := preceding[r.after]; ok && (!hasFirst || second.before != first.before) {
			list = append(list, gap{r.members, second.members})
		}
	}
	return list
}

// twinsInPlace joins objects that are the same in all, and have the same place in a gap.
// Order alone would shift every twin that follows one that was edited or removed.
func (p *pairing) twinsInPlace(g gap) {
	try := func(old, fresh *Object) bool {
		same := old.deep == fresh.deep && p.mayJoin(old, fresh)
		if same {
			p.join(old, fresh)
		}
		return same
	}
	old, fresh := g.old, g.fresh
	for len(old) > 0 && len(fresh) > 0 && (try(old[0], fresh[0]) || len(old) == len(fresh)) {
		old, fresh = old[1:], fresh[1:]
	}
	for len(old) > 0 && len(fresh) > 0 && try(old[len(old)-1], fresh[len(fresh)-1]) {
		old, fresh = old[:len(old)-1], fresh[:len(fresh)-1]
	}
}

// twinsInOrder joins what is left of objects that are the same in all.
func (p *pairing) twinsInOrder(old, fresh []*Object) {
	waiting := groupBy(singles(fresh), func(o *Object) digest { return o.deep })
	for _, o := range singles(old) {
		if twins := waiting[o.deep]; len(twins) > 0 && p.mayJoin(o, twins[0]) {
			p.join(o, twins[0])
			waiting[o.deep] = twins[1:]
		}
	}
}

// What a place adds to a likeness. It settles near ties, and no more.
const (
	inSameGap   = 0.08
	inSamePlace = 0.16
)

func (p *pairing) siblingsByLikeness(old, fresh []*Object) {
	if !slices.ContainsFunc(old, isSingle) || !slices.ContainsFunc(fresh, isSingle) {
		return
	}
	type couple struct{ old, fresh *Object }
	var candidates []candidate
	seen := map[couple]bool{}
	consider := func(a, b *Object, place float64) {
		if !p.mayJoin(a, b) || seen[couple{a, b}] {
			return
		}
		seen[couple{a, b}] = true
		likeness, needed := p.siblingLikeness(a, b, place), alike
		switch place {
		case inSamePlace:
			needed = tied
		case inSameGap:
			needed = similar
		}
		if likeness >= enough(needed, a.Name != "" && a.Name != b.Name, b.Name != "") {
			candidates = append(candidates, candidate{a, b, likeness + place})
		}
	}
	for _, g := range gaps(old, fresh) {
		g.eachCouple(consider)
	}
	for _, a := range singles(old) {
		for _, b := range p.fresh.resembling(a.Class, a.describe()) {
			if b.Parent == fresh[0].Parent {
				consider(a, b, 0)
			}
		}
	}
	p.joinBest(candidates)
}

func (p *pairing) siblingLikeness(old, fresh *Object, place float64) float64 {
	if old.deep == fresh.deep {
		return 1
	}
	likeness := p.fresh.likeness(old.describe(), fresh)
	// Children that have only moved in or out say nothing against a group.
	if likeness < tied && place == inSamePlace && !slices.ContainsFunc(old.Children, isSingle) {
		alone := p.old.rankOf(old).of == 1 && p.fresh.rankOf(fresh).of == 1
		if (alone || !slices.ContainsFunc(fresh.Children, isSingle)) && p.fresh.isBarelyChanged(old.describe(), fresh, alone) {
			return tied
		}
	}
	return likeness
}

// eachCouple yields the objects that a gap's places suggest for each other, with what
// their places add. In a large gap those are only the ones at about the same place.
func (g gap) eachCouple(yield func(old, fresh *Object, place float64)) {
	const small, reach = 32, 1
	shift := len(g.fresh) - len(g.old)
	for i, old := range g.old {
		if shift == 0 {
			yield(old, g.fresh[i], inSamePlace)
		}
		near := [][2]int{{0, len(g.fresh)}}
		if len(g.fresh) > small {
			near = [][2]int{{i - reach, i + reach + 1}, {i + shift - reach, i + shift + reach + 1}}
		}
		for _, span := range near {
			for j := max(span[0], 0); j < min(span[1], len(g.fresh)); j++ {
				yield(old, g.fresh[j], inSameGap)
			}
		}
	}
}
