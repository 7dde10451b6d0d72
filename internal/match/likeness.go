package match

import (
	"math"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
)

// Likeness is the share, from 0 to 1, of what told an old object from the others of its
// class that a new object has too.
const (
	// tied is enough for an object that stands in the old one's place.
	tied = 0.25
	// similar is enough for one that stands near it.
	similar = 0.375
	// alike is enough for one that has moved among its siblings.
	alike = 0.5
	// unmistakable is enough for one that has moved to another parent.
	unmistakable = 0.65
	// margin is how much better than any other the best candidate must be.
	margin = 0.03
)

// traits is an object's values and contents, ready to be compared.
type traits struct {
	values []trait
	// count is the number of its values, of which a sketch may have only some.
	count int
	// contents has the marks of values below it.
	contents []mark
}

// trait is one value. The object's name is one too.
type trait struct {
	key string
	// text is empty in a sketch that has only the mark.
	text    string
	mark    mark
	numbers []float64
	// property is the declaration, or nil.
	property *classdef.Property
}

const nameKey = "name"

func newTrait(key, text string, property *classdef.Property) trait {
	return trait{key: key, text: text, mark: digestText(text).mark(), numbers: parseNumbers(text, nil), property: property}
}

func nameTrait(name string) trait {
	return trait{key: nameKey, text: name, mark: digestOf(name).mark()}
}

func (t *trait) digest() digest { return valueDigest(t.key, t.mark) }

// mostContents bounds the values below a group that count as its contents.
const mostContents = 64

func (o *Object) describe() *traits {
	if o.traits != nil {
		return o.traits
	}
	t := &traits{values: make([]trait, 0, len(o.Values)+1)}
	if o.Name != "" {
		t.values = append(t.values, nameTrait(o.Name))
	}
	for _, v := range o.Values {
		t.values = append(t.values, trait{key: v.key(), text: v.Text, mark: v.text.mark(), numbers: parseNumbers(v.Text, nil), property: v.Property})
	}
	t.count = len(t.values)
	t.contents = o.appendContents(nil)
	slices.Sort(t.contents)
	t.contents = slices.Compact(t.contents)
	o.traits = t
	return t
}

func (o *Object) appendContents(list []mark) []mark {
	for _, child := range o.Children {
		if len(list) >= mostContents {
			break
		}
		child.eachContentMark(func(m mark) { list = append(list, m) })
		list = child.appendContents(list)
	}
	return list
}

// eachContentMark yields what an object adds to the contents of those above it.
func (o *Object) eachContentMark(yield func(mark)) {
	class := digestOf(o.Class)
	if o.Name != "" || o.isBare() {
		yield(o.badge())
	}
	for _, v := range o.Values {
		yield(class.with(v.digest()).mark())
	}
}

// tally is the bits that agree, out of all that could. Rare is those of values that are
// equal, and that few others have.
type tally struct{ agree, total, rare float64 }

// addEqual adds a value that is the same, and that so many members have.
func (c *census) addEqual(t *tally, holders int, weight float64) {
	bits := weight * c.bits(holders)
	t.add(bits, 1)
	if 4*holders <= len(c.members) {
		t.rare += bits
	}
}

func (t *tally) add(bits, agreement float64) {
	t.agree += bits * agreement
	t.total += bits
}

// likeness compares an old object's traits with an object of the file.
func (f *File) likeness(old *traits, candidate *Object) float64 {
	c, now := f.censusOf(candidate.Class), candidate.describe()
	var values tally
	for i := range old.values {
		t := &old.values[i]
		if t.numbers != nil {
			c.compareNumbers(&values, t, now.find(t.key), func(a, b float64) bool { return becomes(old, now, b, a) })
		} else {
			c.compareText(&values, t, now)
		}
	}
	var contents tally
	for _, m := range old.contents {
		_, agrees := slices.BinarySearch(now.contents, m)
		if holders := float64(len(f.contentHolders(m))); agrees {
			contents.add(1/holders, 1)
		} else {
			contents.add(1/(holders+1), 0)
		}
	}
	if contents.total > 0 { // however much a group holds, that counts as much as its own values
		weight := max(values.total, 1)
		if holder := c.soleHolder(old.values); holder != nil && holder != candidate {
			weight = values.total / 2 // the contents are more likely a copy, or have moved
		}
		values.add(weight, contents.agree/contents.total)
	}
	if values.total == 0 {
		return 0
	}
	// Values that only one of the two has count against it, but little.
	sameCount := float64(min(old.count, now.count)+1) / float64(max(old.count, now.count)+1)
	likeness := values.agree / values.total * (0.85 + 0.15*sameCount)
	if values.rare >= c.bits(1) { // what is left of it would still single it out, however much else has changed
		return max(likeness, tied)
	}
	return likeness
}

// soleHolder returns the member that has all of some values while no other has any, or nil.
func (c *census) soleHolder(values []trait) *Object {
	var sole *Object
	for i := range values {
		holders := c.holders.of(values[i].digest())
		if len(holders) != 1 || sole != nil && holders[0] != sole {
			return nil
		}
		sole = holders[0]
	}
	return sole
}

func (t *traits) find(key string) *trait {
	for i := range t.values {
		if t.values[i].key == key {
			return &t.values[i]
		}
	}
	return nil
}

// sameByKind knows what digests don't, such as that "1" and "true" are one truth value.
func sameByKind(old, now *trait) bool {
	if now == nil || old.mark == now.mark {
		return now != nil
	}
	areOtherVectors := len(old.numbers) > 1 && len(old.numbers) == len(now.numbers)
	return !areOtherVectors && old.text != "" && now.property != nil && now.property.Same(old.text, now.text)
}

// becomes reports whether an object has one number where it had another.
func becomes(old, now *traits, from, to float64) bool {
	return slices.ContainsFunc(old.values, func(was trait) bool {
		i, counterpart := slices.Index(was.numbers, from), now.find(was.key)
		return i >= 0 && counterpart != nil && i < len(counterpart.numbers) && counterpart.numbers[i] == to
	})
}

// compareNumbers adds each component of a value. Two numbers that have traded places
// describe another spot, however near each is to the other.
func (c *census) compareNumbers(sum *tally, old, now *trait, traded func(from, to float64) bool) {
	same := sameByKind(old, now)
	for i, n := range old.numbers {
		at := component{old.key, i}
		holders, weight := c.within(at, n, 0), 1.0
		if n == 0 && len(old.numbers) > 1 && 16*holders > len(c.members) {
			weight = 0.1 // an axis that isn't used
		}
		switch {
		case same, now != nil && i < len(now.numbers) && now.numbers[i] == n:
			c.addEqual(sum, holders, weight)
		case now != nil && i < len(now.numbers) && traded(n, now.numbers[i]):
			sum.add(weight*c.bits(holders+1), 0)
		case now != nil && i < len(now.numbers):
			bits := c.bits(holders + 1)
			sum.add(weight*bits, min(c.nearness(at, n, now.numbers[i])/bits, 0.75))
		default:
			sum.add(weight*c.bits(holders+1)/2, 0)
		}
	}
}

// nearness is the bits that it tells that a number has changed by so little: the fewer
// members are as near, the more.
func (c *census) nearness(at component, old, now float64) float64 {
	distance := math.Abs(now - old)
	asNear := c.within(at, old, distance*1.001) // a little more, against rounding
	bits := max(c.bits(asNear)-1, 0)
	if isNudge := distance <= max(math.Abs(old), math.Abs(now), 2)/2; isNudge && asNear == 1 {
		bits = max(bits, c.bits(1)/2) // which is all there is to go by among very few
	}
	return bits
}

func (c *census) compareText(sum *tally, old *trait, now *traits) {
	holders, counterpart := len(c.holders.of(old.digest())), now.find(old.key)
	if sameByKind(old, counterpart) {
		c.addEqual(sum, holders, 1)
		return
	}
	bits := c.bits(holders + 1)
	switch {
	case old.key != nameKey && slices.ContainsFunc(now.values, func(t trait) bool { return t.mark == old.mark }):
		sum.add(bits, 0.75*min(c.bits(c.texts[old.mark])/bits, 1)) // the text has moved to another property
	case counterpart == nil:
		sum.add(bits/2, 0)
	default:
		sum.add(bits, 0.5*wordsInCommon(old.text, counterpart.text))
	}
}

// wordsInCommon is the share of words that two texts of several have in common, or 0 if
// that is under half.
func wordsInCommon(a, b string) float64 {
	const most = 32
	if !strings.Contains(a, " ") || len(a)+len(b) > 64*most {
		return 0
	}
	wordsA, wordsB := strings.Fields(a), strings.Fields(b)
	common := 0
	for _, word := range wordsA[:min(len(wordsA), most)] {
		if slices.Contains(wordsB, word) {
			common++
		}
	}
	if share := float64(common) / float64(max(len(wordsA), len(wordsB), 1)); share >= 0.5 {
		return share
	}
	return 0
}

// enough returns the likeness that is needed in place of a usual one. Another name
// takes more, since it is also how a new object looks.
func enough(usual float64, oldName, newName bool) float64 {
	if oldName && newName {
		return max(usual, alike)
	}
	return usual
}

// isBarelyChanged reports whether an unnamed object has only gained values, and changed one
// at most. That one must be a number that no other member comes nearer to, unless the object
// is alone of its class among its siblings. In the old one's very place this ties it, though
// it may have too few values to be likened by.
func (f *File) isBarelyChanged(old *traits, fresh *Object, alone bool) bool {
	if fresh.Name != "" || old.find(nameKey) != nil || len(old.values) < old.count {
		return false
	}
	changes, isNearest := 0, false
	for i := range old.values {
		was := &old.values[i]
		switch now := fresh.describe().find(was.key); {
		case sameByKind(was, now):
		case now == nil || was.numbers == nil || len(was.numbers) != len(now.numbers):
			changes++
		default:
			for j, n := range was.numbers {
				if n != now.numbers[j] {
					changes++
					isNearest = f.censusOf(fresh.Class).within(component{was.key, j}, n, math.Abs(now.numbers[j]-n)*0.999) == 0
				}
			}
		}
	}
	return changes == 0 || changes == 1 && (alone || isNearest)
}
