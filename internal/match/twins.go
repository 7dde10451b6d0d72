package match

// withContent returns a key of an item's values and descendants, which asks
// each item for the latter once.
func withContent() func(*Item) uint64 {
	known := map[*Item]uint64{}
	return func(it *Item) uint64 {
		key, ok := known[it]
		if !ok {
			if key = it.Digest(); it.Content != nil {
				key = key*31 + it.Content()
			}
			known[it] = key
		}
		return key
	}
}

// byRun pairs items with equal keys that have the same place in the run of
// unpaired items after one paired neighbour. Order alone would shift every twin
// that follows one that was edited or removed.
func (a *aligner) byRun(key func(*Item) uint64) {
	if a.done() {
		return
	}
	runs, neighbour := map[int][2][]int{}, -1
	add := func(side, index int) {
		run := runs[neighbour]
		run[side] = append(run[side], index)
		runs[neighbour] = run
	}
	for i, taken := range a.taken {
		if taken {
			neighbour = i
		} else {
			add(0, i)
		}
	}
	neighbour = -1
	for j, i := range a.match {
		if i >= 0 {
			neighbour = i
		} else {
			add(1, j)
		}
	}
	for _, run := range runs {
		a.pairRun(run[0], run[1], key)
	}
}

// pairRun goes place by place through runs of one length, and through others
// from both ends as far as they agree.
func (a *aligner) pairRun(before, after []int, key func(*Item) uint64) {
	try := func(i, j int) bool {
		equal := key(&a.before[i]) == key(&a.after[j])
		if equal {
			a.pair(i, j)
		}
		return equal
	}
	for len(before) > 0 && len(after) > 0 && (try(before[0], after[0]) || len(before) == len(after)) {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && try(before[len(before)-1], after[len(after)-1]) {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
}
