package source

import (
	"slices"

	"github.com/propbag/propbag/internal/report"
)

// A batch is small enough to stay in the processor's cache, and large enough that
// handing it over costs little.
const (
	batchTags  = 512
	batchCount = 6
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

// Filler is a [Stream] that can put a tag where the caller wants it, which spares [ReadAhead] a copy.
type Filler interface {
	// Fill is like Next, and returns false at the end. It uses the room in tag.Attrs if that is enough.
	Fill(tag *Tag) bool
}

// copier is a [Filler] for any stream.
type copier struct{ Stream }

func (c copier) Fill(tag *Tag) bool {
	next := c.Next()
	if next == nil {
		return false
	}
	attrs := tag.Attrs[:0]
	attrs = append(attrs, next.Attrs...)
	*tag = *next
	tag.Attrs = attrs
	tag.Inherited = slices.Clone(next.Inherited)
	return true
}

// batch holds consecutive tags.
type batch struct {
	tags []Tag
	// attrs is the room for their attributes.
	attrs []Attr
}

// fill takes tags until the batch is full, the stream ends or there is a warning.
func (b *batch) fill(stream Filler, warnings *report.Collector) (ended, warned bool) {
	const usualAttrs, leastRoom = 5, 64
	if b.tags == nil {
		b.tags, b.attrs = make([]Tag, batchTags), make([]Attr, usualAttrs*batchTags)
	}
	b.tags = b.tags[:0]
	for room := b.attrs; len(b.tags) < batchTags && len(room) >= leastRoom; {
		longer := b.tags[:len(b.tags)+1]
		tag := &longer[len(b.tags)]
		tag.Attrs = room[:0]
		ended = !stream.Fill(tag)
		if warned = !warnings.IsEmpty(); ended || warned {
			return ended, warned
		}
		b.tags, room = longer, room[min(len(tag.Attrs), len(room)):]
	}
	return false, false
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
	filler, ok := stream.(Filler)
	if !ok {
		filler = copier{stream}
	}
	for b := range a.spent {
		ended, warned := b.fill(filler, &warnings)
		a.filled <- b
		if ended || warned {
			a.gaveUp, a.err = warned, stream.Err()
			return
		}
	}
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
