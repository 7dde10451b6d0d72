package match

import (
	"math"
	"slices"
	"sort"
)

// census is how common each value is among the objects of one class in one file.
type census struct {
	members []*Object
	// holders has the members by the digests of their values, and texts counts the marks
	// of those that are no numbers, under any key.
	holders *holderIndex
	texts   map[mark]int
	// numbers has each component of each numeric property, sorted.
	numbers map[string]*[mostNumbers][]float64
}

type component struct {
	key   string
	index int
}

// newCensus goes by the members' values, since few of them will need their traits.
func newCensus(members []*Object) *census {
	c := &census{members: members, texts: map[mark]int{}, numbers: map[string]*[mostNumbers][]float64{}}
	c.holders = newHolderIndex(members, valueCount(members), func(o *Object, yield func(digest)) {
		if o.Name != "" {
			name := nameTrait(o.Name)
			c.texts[name.mark]++
			yield(name.digest())
		}
		for _, v := range o.Values {
			c.count(v)
			yield(v.digest())
		}
	})
	for _, components := range c.numbers {
		for _, list := range components {
			slices.Sort(list)
		}
	}
	return c
}

// count adds a value to the texts or the numbers.
func (c *census) count(v Value) {
	var room [mostNumbers]float64
	numbers := parseNumbers(v.Text, room[:0])
	if numbers == nil {
		c.texts[v.text.mark()]++
		return
	}
	components := c.numbers[v.key()]
	if components == nil {
		components = new([mostNumbers][]float64)
		c.numbers[v.key()] = components
	}
	for i, n := range numbers {
		components[i] = append(components[i], n)
	}
}

// bits is how much it tells that an object has what so many of the class have.
func (c *census) bits(holders int) float64 {
	return math.Log2((float64(max(len(c.members), holders)) + 0.5) / float64(max(holders, 1)))
}

// within counts the members whose component is no further from n than a distance.
func (c *census) within(at component, n, distance float64) int {
	if c.numbers[at.key] == nil {
		return 0
	}
	list := c.numbers[at.key][at.index]
	end := sort.Search(len(list), func(i int) bool { return list[i] > n+distance })
	return end - sort.SearchFloat64s(list, n-distance)
}
