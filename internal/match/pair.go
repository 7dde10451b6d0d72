package match

import (
	"cmp"
	"slices"
)

// Pair sets the Partner of each object that two versions of a level both have, in their
// prefabs too. The roots are partners whatever they are.
func Pair(before, after *Object) { PairFiles(NewFile(before), NewFile(after)) }

// PairFiles is [Pair] for roots whose files the caller has made, perhaps both at once.
func PairFiles(before, after *File) {
	p := pairing{old: before, fresh: after, joined: make([]*Object, 0, len(before.objects)+1), doubted: map[*Object]bool{}}
	p.join(before.root, after.root)
	p.run()
	for _, old := range append(p.old.objects, before.root) {
		if fresh := old.Partner; fresh != nil && old.Prefab != nil && fresh.Prefab != nil {
			Pair(old.Prefab, fresh.Prefab)
		}
	}
}

// pairing pairs the objects of one file, by ever weaker evidence.
type pairing struct {
	old, fresh *File
	// joined has the old objects that have partners, in the order of pairing.
	joined []*Object
	// doubted has old objects that two new ones have an equal claim to.
	doubted map[*Object]bool
}

func (p *pairing) join(old, fresh *Object) {
	old.Partner, fresh.Partner = fresh, old
	p.joined = append(p.joined, old)
}

func (p *pairing) isDone() bool {
	return len(p.joined) > min(len(p.old.objects), len(p.fresh.objects)) // joined has the root too
}

func (p *pairing) run() {
	if p.old.root.deep == p.fresh.root.deep && slices.EqualFunc(p.old.objects, p.fresh.objects, isUnchanged) {
		for i, old := range p.old.objects {
			p.join(old, p.fresh.objects[i])
		}
		return
	}
	p.byID(uidOf)
	p.byID(idOf)
	waitForIndexes := p.indexDigests()
	p.byLineage()
	joinUnique(p, p.old.objects, p.fresh.objects, nameOf)
	p.byFormerName()
	byName := 0
	p.eachFamily(&byName, p.siblingsByName)
	waitForIndexes()
	p.doubtCopies()
	joinUnique(p, p.old.objects, p.fresh.objects, exactlyOf)
	p.indexValues()

	// What is known of children tells of their parents, and the reverse.
	byLikeness := 0
	for count := -1; count != len(p.joined) && !p.isDone(); {
		count = len(p.joined)
		p.parentsByChildren()
		p.eachFamily(&byLikeness, p.siblings)
		if count == len(p.joined) {
			p.strays()
		}
	}
}

func isUnchanged(old, fresh *Object) bool {
	sameLabels := old.UID == fresh.UID && old.ID == fresh.ID && old.Name == fresh.Name && slices.Equal(old.FormerNames, fresh.FormerNames)
	return sameLabels && old.deep == fresh.deep && old.index == fresh.index
}

// exactlyOf is the key of all that an object says, if it says anything.
func exactlyOf(o *Object) digest {
	if o.isBare() {
		return 0
	}
	return o.deep
}

// eachFamily calls visit with the children of each pair from the next on, and of those
// that it makes itself.
func (p *pairing) eachFamily(next *int, visit func(old, fresh []*Object)) {
	for ; *next < len(p.joined); *next++ {
		old := p.joined[*next]
		if slices.ContainsFunc(old.Children, isSingle) && slices.ContainsFunc(old.Partner.Children, isSingle) {
			visit(old.Children, old.Partner.Children)
		}
	}
}

func isSingle(o *Object) bool { return o.Partner == nil }

func singles(objects []*Object) []*Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *Object) bool { return !isSingle(o) })
}

// mayJoin is false if either has a partner, or if class or ids rule the pair out.
func (p *pairing) mayJoin(old, fresh *Object) bool {
	return isSingle(old) && isSingle(fresh) && !p.doubted[old] && old.Class == fresh.Class && !p.fresh.rulesOut(p.old.idsOf(old), fresh)
}

// joinUnique joins the objects whose key no other has, on either side.
func joinUnique[K comparable](p *pairing, old, fresh []*Object, key func(*Object) K) {
	if p.isDone() {
		return
	}
	for o, twin := range uniquePairs(old, fresh, key) {
		if p.mayJoin(o, twin) {
			p.join(o, twin)
		}
	}
}

func (p *pairing) byID(id func(*Object) string) {
	for old, fresh := range uniquePairs(p.old.objects, p.fresh.objects, id) {
		handedOn := old.Class != fresh.Class && old.Name != fresh.Name // as a merge may do
		if isSingle(fresh) && !handedOn && !p.fresh.rulesOut(p.old.idsOf(old), fresh) {
			p.join(old, fresh)
		}
	}
}

// doubtCopies finds the objects that seem to have moved unchanged, and yet have left one
// much like them behind. Either may be the copy.
func (p *pairing) doubtCopies() {
	for _, old := range p.old.objects {
		if !isSingle(old) || old.isBare() {
			continue
		}
		same, home := p.fresh.withDeep(old.deep.mark()), old.Parent.Partner
		if home == nil {
			home = p.fresh.byOwnValues(old.Parent.badge())
		}
		if len(same) != 1 || home == nil || same[0].Parent == home || len(p.old.withDeep(old.deep.mark())) > 1 {
			continue
		}
		rank, there := p.old.rankOf(old), p.fresh.childrenOfClass(home, old.Class)
		if rank.place >= len(there) {
			continue
		}
		left := there[rank.place]
		isNew := len(p.old.withDeep(left.deep.mark())) == 0
		p.doubted[old] = isNew && len(there) >= rank.of && p.mayJoin(old, left) && p.siblingLikeness(old, left, inSamePlace) >= tied
	}
}

func (p *pairing) siblingsByName(old, fresh []*Object) { joinUnique(p, old, fresh, nameOf) }

// parentsByChildren joins two groups that have most of their children in common.
func (p *pairing) parentsByChildren() {
	for _, old := range slices.Backward(p.old.objects) { // children come before their parents
		if !isSingle(old) || len(old.Children) == 0 {
			continue
		}
		votes := map[*Object]int{}
		for _, child := range old.Children {
			if child.Partner == nil {
				continue
			}
			fresh := child.Partner.Parent
			votes[fresh]++
			if 2*votes[fresh] > max(len(old.Children), len(fresh.Children)) && p.mayJoin(old, fresh) && !p.hasBetterClaim(old, fresh) {
				p.join(old, fresh)
			}
		}
	}
}

// hasBetterClaim is true if another group has the very values of one of two that differ
// in theirs. It is then the children that have moved.
func (p *pairing) hasBetterClaim(old, fresh *Object) bool {
	if old.shallow == fresh.shallow {
		return false
	}
	keptBy := func(o *Object, other *File) bool {
		same := other.withBadge(o.badge())
		return len(o.Values) > 0 && len(same) == 1 && isSingle(same[0])
	}
	return keptBy(old, p.fresh) || keptBy(fresh, p.old)
}

// strays joins objects that have both changed and gone to another parent.
func (p *pairing) strays() {
	var candidates []candidate
	if !slices.ContainsFunc(p.fresh.objects, isSingle) {
		return
	}
	for _, old := range singles(p.old.objects) {
		for _, fresh := range p.fresh.resembling(old.Class, old.describe()) {
			if !p.mayJoin(old, fresh) {
				continue
			}
			if likeness := p.fresh.likeness(old.describe(), fresh); likeness >= unmistakable {
				candidates = append(candidates, candidate{old, fresh, likeness})
			}
		}
	}
	p.joinBest(candidates)
}

type candidate struct {
	old, fresh *Object
	score      float64
}

// joinBest joins the best candidates first, but none whose objects have another nearly as good.
func (p *pairing) joinBest(candidates []candidate) {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	rivals := map[*Object][]*candidate{}
	for i := range candidates {
		c := &candidates[i]
		rivals[c.old] = append(rivals[c.old], c)
		rivals[c.fresh] = append(rivals[c.fresh], c)
	}
	for i := range candidates {
		c := &candidates[i]
		isRival := func(other *candidate) bool {
			return other.score > c.score-margin && (other.old != c.old || other.fresh != c.fresh) && isSingle(other.old) && isSingle(other.fresh)
		}
		if isSingle(c.old) && isSingle(c.fresh) && !slices.ContainsFunc(rivals[c.old], isRival) && !slices.ContainsFunc(rivals[c.fresh], isRival) {
			p.join(c.old, c.fresh)
		}
	}
}
