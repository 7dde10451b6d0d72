package tiled

import (
	"errors"
	"iter"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/report"
)

// jsonValue is a value with its file. The zero value stands for an absent one.
type jsonValue struct {
	datatree.Value
	in *jsonFile
}

type jsonFile struct {
	file
	*reader
	comments []datatree.Span
	nodes    *nodeMemory
}

// commentTexts returns the file's comments without their marks.
func (f *jsonFile) commentTexts() []string {
	var texts []string
	for _, span := range f.comments {
		text := f.Text[span.Start:span.End]
		if strings.HasPrefix(text, "/*") {
			text = strings.TrimSuffix(text, "*/")
		}
		texts = append(texts, text[2:])
	}
	return texts
}

// parseJSON returns an absent value if the file is malformed.
func (r *reader) parseJSON(f file) jsonValue {
	parsed, err := datatree.ScanJSON(f.Text, r.jsonLimits(f))
	if err == nil {
		return jsonValue{parsed.Root(), &jsonFile{f, r, parsed.Comments, &r.room.nodes}}
	}
	if fault, placed := errors.AsType[*datatree.Error](err); placed {
		r.fail(f.Position(fault.Offset), fault.Code, "%s", fault.Message)
	} else {
		r.problems.AddError(f.Name, err)
	}
	return jsonValue{}
}

func (v jsonValue) pos() diag.Position { return v.in.Position(v.Start) }

func (v jsonValue) is(kind datatree.Kind) bool { return v.Kind() == kind }

// expect reports whether the value is of a kind. Any other but null is an error.
func (v jsonValue) expect(kind datatree.Kind, wanted string) bool {
	found := v.Kind()
	if found != kind && found != datatree.Null {
		v.in.fail(v.pos(), diag.Syntax, "Tiled has %s here, not %s", wanted, report.Quote(v.Spelling()))
	}
	return found == kind
}

// text returns a string's content, or another single value as it is spelled.
func (v jsonValue) text() string {
	if !v.expect(datatree.Scalar, "a single value") {
		return ""
	}
	return v.Text()
}

func (v jsonValue) isTrue() bool { return strings.EqualFold(v.text(), "true") }

func (v jsonValue) items() iter.Seq[jsonValue] {
	return func(yield func(jsonValue) bool) {
		if !v.expect(datatree.List, "a list") {
			return
		}
		for item := range v.Items() {
			if !yield(jsonValue{item, v.in}) {
				return
			}
		}
	}
}

func (v jsonValue) members() iter.Seq2[string, jsonValue] {
	return func(yield func(string, jsonValue) bool) {
		if !v.expect(datatree.Map, "an object") {
			return
		}
		for key, member := range v.Members() {
			if !yield(key, jsonValue{member, v.in}) {
				return
			}
		}
	}
}
