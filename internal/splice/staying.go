package splice

import "sort"

// Staying says which items of a rearranged list can keep their bytes where they are, so
// that as few as possible move. It is given each item's index in the old list, or -1.
func Staying(oldIndexes []int) []bool {
	// ends[n] is the item that ends the best rising run of n+1 items so far.
	var ends []int
	previous := make([]int, len(oldIndexes))
	for i, index := range oldIndexes {
		if index < 0 {
			continue
		}
		length := sort.Search(len(ends), func(n int) bool { return oldIndexes[ends[n]] >= index })
		previous[i] = -1
		if length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		} else if oldIndexes[ends[length]] > index { // of an item and its copy, the first stays
			ends[length] = i
		}
	}
	stays := make([]bool, len(oldIndexes))
	if len(ends) == 0 {
		return stays
	}
	for i := ends[len(ends)-1]; i >= 0; i = previous[i] {
		stays[i] = true
	}
	return stays
}

// Within returns a range of a text with patches applied, which all lie in that range.
func Within(old string, from, to int, patches []Patch) string {
	shifted := make([]Patch, len(patches))
	for i, p := range patches {
		shifted[i] = Replace(p.From-from, p.To-from, p.Text)
	}
	return Apply(old[from:to], shifted).String()
}
