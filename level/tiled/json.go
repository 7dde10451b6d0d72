package tiled

import (
	"fmt"
	"iter"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// jsonValue is a value with its file. The zero value stands for an absent one.
type jsonValue struct {
	value *hujson.Value
	in    *jsonFile
}

type jsonFile struct {
	file
	*reader
}

// parseJSON returns an absent value if the file is malformed.
func (r *reader) parseJSON(f file) jsonValue {
	// The parser recurses without a bound. An object takes two levels: itself and its list.
	for t := range tokens(f.Text) {
		if t.depth/2 > r.limits.Depth {
			r.fail(f.Position(t.start), diag.Limit, "values nest deeper than the limit of %d objects", r.limits.Depth)
			return jsonValue{}
		}
	}
	root, err := hujson.Parse([]byte(f.Text + "\n")) // the line end closes a last comment
	if err == nil {
		return jsonValue{&root, &jsonFile{f, r}}
	}
	// The parser gives its place only in words, as a line and a byte in it.
	var line, column, offset int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column)
	for text := range strings.Lines(f.Text) {
		if line--; line <= 0 {
			break
		}
		offset += len(text)
	}
	cause := strings.TrimPrefix(err.Error(), "hujson: ")
	_, cause, _ = strings.Cut(cause, ": ")
	if literal, ok := strings.CutPrefix(cause, "invalid literal: "); ok {
		cause = report.Quote(literal) + " is no string, number, true, false or null"
	}
	r.fail(f.Position(offset+column-1), diag.Syntax, "malformed JSON: %s", cause)
	return jsonValue{}
}

func (v jsonValue) pos() diag.Position { return v.in.Position(v.value.StartOffset) }

// kind returns '{', '[', '"', '0', 't' or 'f', and 'n' for null or an absent value.
func (v jsonValue) kind() hujson.Kind {
	if v.value == nil {
		return 'n'
	}
	return v.value.Value.Kind()
}

func (v jsonValue) mismatch(wanted string) {
	if v.kind() != 'n' {
		v.in.fail(v.pos(), diag.Syntax, "Tiled has %s here, not %s", wanted, report.Quote(v.in.Text[v.value.StartOffset:v.value.EndOffset]))
	}
}

// text returns a string's content, or another single value as it is spelled.
func (v jsonValue) text() string {
	if v.kind() == 'n' {
		return ""
	}
	literal, ok := v.value.Value.(hujson.Literal)
	if !ok {
		v.mismatch("a single value")
	}
	return literal.String()
}

func (v jsonValue) items() iter.Seq[jsonValue] {
	return func(yield func(jsonValue) bool) {
		if v.kind() != '[' {
			v.mismatch("a list")
			return
		}
		array, _ := v.value.Value.(*hujson.Array)
		for i := range array.Elements {
			if !yield(jsonValue{&array.Elements[i], v.in}) {
				return
			}
		}
	}
}

func (v jsonValue) members() iter.Seq2[string, jsonValue] {
	return func(yield func(string, jsonValue) bool) {
		if v.kind() != '{' {
			v.mismatch("an object")
			return
		}
		object, _ := v.value.Value.(*hujson.Object)
		for i := range object.Members {
			m := &object.Members[i]
			if !yield(jsonValue{&m.Name, v.in}.text(), jsonValue{&m.Value, v.in}) {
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
		if fields[key] = member; member.kind() == 'n' {
			delete(fields, key)
		}
	}
	return fields
}
