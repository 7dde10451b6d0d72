package source

import "github.com/propbag/propbag/internal/report"

// A batch is small enough to stay in the processor's cache, and large enough that
// handing it over costs little.
const (
	batchTags  = 512
	batchCount = 8
)

// ReadAhead returns what doc.Stream does, but scans on another goroutine while the caller
// works on earlier tags. The caller must call stop, which waits for that goroutine to end.
func ReadAhead(doc Document, maxDepth int, warnings *report.Collector) (s Stream, stop func()) {
	a := &ahead{
		doc: doc, maxDepth: maxDepth, warnings: warnings, current: new(batch),
		filled: make(chan *batch, batchCount), spent: make(chan *batch, batchCount),
	}
	for range batchCount - 1 {
		a.spent <- new(batch)
	}
	go a.scan()
	return a, a.stop
}

// batch holds copies of consecutive tags.
type batch struct {
	tags      []Tag
	attrs     []Attr
	inherited []*Layer
}

func (b *batch) clear() { b.tags, b.attrs, b.inherited = b.tags[:0], b.attrs[:0], b.inherited[:0] }

func (b *batch) add(tag *Tag) {
	if b.tags == nil {
		const usualAttrs = 6
		b.tags, b.attrs = make([]Tag, 0, batchTags), make([]Attr, 0, usualAttrs*batchTags)
	}
	b.tags = append(b.tags, *tag)
	kept := &b.tags[len(b.tags)-1]
	kept.Attrs = appendCopy(&b.attrs, tag.Attrs)
	if tag.Inherited != nil {
		kept.Inherited = appendCopy(&b.inherited, tag.Inherited)
	}
}

// appendCopy adds items to a list, and returns their place in it.
func appendCopy[T any](list *[]T, items []T) []T {
	start := len(*list)
	*list = append(*list, items...)
	return (*list)[start:len(*list):len(*list)]
}

// ahead is the stream of [ReadAhead]. Batches go round between its two goroutines.
//
// The caller adds warnings too, and their order must not depend on timing. So the scan
// gives up at its first warning, and the caller goes on from there with an ordinary stream.
type ahead struct {
	doc      Document
	maxDepth int
	warnings *report.Collector

	filled, spent chan *batch
	// The scan sets gaveUp and err before it closes filled.
	gaveUp bool
	err    error

	current *batch
	// next is the place in current, and passed counts the tags of earlier batches.
	next, passed int
	// rest is the ordinary stream, once the scan has given up.
	rest Stream
}

func (a *ahead) scan() {
	defer close(a.filled)
	var warnings report.Collector
	stream := a.doc.Stream(a.maxDepth, &warnings)
	for b := range a.spent {
		b.clear()
		ended, warned := fill(b, stream, &warnings)
		a.filled <- b
		if ended || warned {
			a.gaveUp, a.err = warned, stream.Err()
			return
		}
	}
}

// fill adds tags to a batch until it is full, the stream ends or there is a warning.
func fill(b *batch, stream Stream, warnings *report.Collector) (ended, warned bool) {
	for range batchTags {
		tag := stream.Next()
		if warned = !warnings.IsEmpty(); warned || tag == nil {
			return tag == nil, warned
		}
		b.add(tag)
	}
	return false, false
}

func (a *ahead) Next() *Tag {
	for a.next == len(a.current.tags) {
		if a.rest != nil {
			return a.rest.Next()
		}
		if !a.advance() {
			return nil
		}
	}
	a.next++
	return &a.current.tags[a.next-1]
}

// advance goes on to the next batch or to the ordinary stream, and returns false at the end.
func (a *ahead) advance() bool {
	b, more := <-a.filled
	switch {
	case more:
		a.passed += len(a.current.tags)
		a.spent <- a.current
		a.current, a.next = b, 0
	case a.gaveUp:
		a.rest = a.doc.Stream(a.maxDepth, a.warnings)
		for range a.passed + len(a.current.tags) {
			a.rest.Next()
		}
	}
	return more || a.gaveUp
}

func (a *ahead) Err() error {
	if a.rest != nil {
		return a.rest.Err()
	}
	return a.err
}

func (a *ahead) stop() {
	close(a.spent)
	for more := true; more; {
		_, more = <-a.filled
	}
}
