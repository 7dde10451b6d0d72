package match

import (
	"slices"
	"sync"
)

// A large file's indexes are filled on several cores, ahead of their use. Each job writes
// one index, and reads nothing that pairing changes.

// leastForSeveralCores is the number of objects below which that isn't worth starting.
const leastForSeveralCores = 4096

// indexDigests starts on what doubtCopies needs, and returns a function that waits for it.
func (p *pairing) indexDigests() (wait func()) {
	var jobs sync.WaitGroup
	if len(p.fresh.objects) >= leastForSeveralCores && !p.isDone() {
		jobs.Go(func() { p.fresh.withDeep(0) })
		jobs.Go(func() { p.fresh.withBadge(0) })
		jobs.Go(func() { p.old.withDeep(0) })
	}
	return jobs.Wait
}

// indexValues fills what the old objects that are still single will be likened by.
func (p *pairing) indexValues() {
	f := p.fresh
	if len(f.objects) < leastForSeveralCores || p.isDone() {
		return
	}
	var jobs sync.WaitGroup
	left := singles(p.old.objects)
	if slices.ContainsFunc(left, func(o *Object) bool { return len(o.Children) > 0 }) {
		jobs.Go(func() { f.contentHolders(0) })
	}
	for _, o := range left {
		if f.censuses[o.Class] == nil {
			c, members := new(census), f.ofClass(o.Class)
			f.censuses[o.Class] = c
			jobs.Go(func() { *c = *newCensus(members) })
		}
	}
	jobs.Wait()
}
