package source

import (
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// Record returns a document that streams another's tags from memory. It returns false, and the
// document as it is, if that has an error or more than a few warnings.
func Record(doc Document, maxDepth int) (Document, bool) {
	const mostWarnings = 16 // well below what a collector leaves out
	var warnings report.Collector
	r := &recording{Document: doc, maxDepth: maxDepth}
	stream := doc.Stream(maxDepth, &warnings)
	for tag := stream.Next(); tag != nil; tag = stream.Next() {
		kept := *tag
		kept.Attrs, kept.Inherited = slices.Clone(tag.Attrs), slices.Clone(tag.Inherited)
		r.tags = append(r.tags, kept)
	}
	r.warnings = warnings.List()
	if stream.Err() != nil || len(r.warnings) > mostWarnings {
		return doc, false
	}
	return r, true
}

type recording struct {
	Document
	maxDepth int
	tags     []Tag
	warnings diag.List
}

func (r *recording) Stream(maxDepth int, warnings *report.Collector) Stream {
	if maxDepth < r.maxDepth {
		return r.Document.Stream(maxDepth, warnings)
	}
	if warnings != nil {
		warnings.Add(r.warnings...)
	}
	return &replay{rest: r.tags}
}

// replay yields copies, which the reader may change as it may any stream's tag.
type replay struct {
	rest []Tag
	tag  Tag
}

func (r *replay) Next() *Tag {
	if len(r.rest) == 0 {
		return nil
	}
	buffer := r.tag.Attrs[:0]
	r.tag, r.rest = r.rest[0], r.rest[1:]
	buffer = append(buffer, r.tag.Attrs...)
	r.tag.Attrs = buffer
	return &r.tag
}

func (*replay) Err() error { return nil }
