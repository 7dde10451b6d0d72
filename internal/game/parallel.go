package game

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work on the items in parallel, and then use on the results in the
// items' order, on the caller's goroutine. Only a few results wait at a time.
func Each[T, R any](p *Project, items []T, work func(T) R, use func(T, R)) {
	workers := runtime.GOMAXPROCS(0)
	waiting, running := make(chan chan R, 8*workers), make(chan struct{}, workers)
	go func() {
		for _, item := range items {
			result := make(chan R, 1)
			waiting <- result
			running <- struct{}{}
			go func() {
				result <- work(item)
				<-running
			}()
		}
	}()
	for i, item := range items {
		use(item, <-<-waiting)
		if p.Progress != nil {
			p.Progress(i+1, len(items))
		}
	}
}

// Map is like [Each], but returns the results.
func Map[T, R any](p *Project, items []T, work func(T) R) []R {
	results := make([]R, 0, len(items))
	Each(p, items, work, func(_ T, result R) { results = append(results, result) })
	return results
}

// AtOnce shares the indexes below a count among the cores, and waits for all.
func AtOnce(count int, work func(i int)) {
	var next atomic.Int64
	worker := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) - 1 {
		others.Go(worker)
	}
	worker()
	others.Wait()
}

// InParts is [AtOnce] for work on many small items. It gives each core one span of them.
func InParts(count int, work func(from, to int)) {
	const leastPart = 4096
	parts := max(min(runtime.GOMAXPROCS(0), count/leastPart), 1)
	AtOnce(parts, func(i int) { work(i*count/parts, (i+1)*count/parts) })
}
