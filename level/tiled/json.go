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
	value *datatree.Node
	in    *jsonFile
}

type jsonFile struct {
	file
	*reader
	comments []datatree.Span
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
	parsed, err := datatree.ParseJSON(f.Text, r.jsonLimits(f))
	if err == nil {
		return jsonValue{parsed.Root, &jsonFile{f, r, parsed.Comments}}
	}
	if fault, placed := errors.AsType[*datatree.Error](err); placed {
		r.fail(f.Position(fault.Offset), fault.Code, "%s", fault.Message)
	} else {
		r.problems.AddError(f.Name, err)
	}
	return jsonValue{}
}

func (v jsonValue) pos() diag.Position { return v.in.Position(v.value.Start) }

func (v jsonValue) is(kind datatree.Kind) bool {
	return v.value == nil && kind == datatree.Null || v.value != nil && v.value.Kind == kind
}

// expect reports whether the value is of a kind. Any other but null is an error.
func (v jsonValue) expect(kind datatree.Kind, wanted string) bool {
	if !v.is(kind) && !v.is(datatree.Null) {
		v.in.fail(v.pos(), diag.Syntax, "Tiled has %s here, not %s", wanted, report.Quote(v.in.Text[v.value.Start:v.value.End]))
	}
	return v.is(kind)
}

// text returns a string's content, or another single value as it is spelled.
func (v jsonValue) text() string {
	if !v.expect(datatree.Scalar, "a single value") {
		return ""
	}
	return v.value.Text
}

func (v jsonValue) isTrue() bool { return strings.EqualFold(v.text(), "true") }

func (v jsonValue) items() iter.Seq[jsonValue] {
	return func(yield func(jsonValue) bool) {
		if !v.expect(datatree.List, "a list") {
			return
		}
		for _, item := range v.value.All() {
			if !yield(jsonValue{item.Value, v.in}) {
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
		for _, item := range v.value.Items {
			if !yield(item.Key.Text, jsonValue{item.Value, v.in}) {
				return
			}
		}
	}
}

// fields returns an object's members that aren't null, by their names in lower case.
func (v jsonValue) fields() map[string]jsonValue {
	fields := map[string]jsonValue{}
	for key, member := range v.members() {
		key = strings.ToLower(key)
		if _, twice := fields[key]; twice {
			v.in.warn(member.pos(), diag.Repeated, "key %s is repeated; the last one wins", report.Quote(key))
		}
		if fields[key] = member; member.is(datatree.Null) {
			delete(fields, key)
		}
	}
	return fields
}
