// Package templatefile reads the elements of a templates file, in any format.
package templatefile

import (
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// ExtendsAttr is the attribute that names a template's parents.
const ExtendsAttr = "extends"

// Template is a template as it is written.
type Template struct {
	Name    string
	Extends []string
	Values  []source.Value
	Pos     diag.Position
	// Tags has its element, and then each <properties> in that.
	Tags []source.Handle
}

// Read returns a document's templates, and what is amiss. After an error it returns none.
func Read(doc source.Document) ([]Template, diag.List) {
	r := reader{doc: doc}
	root, err := source.Drain(doc, xmlsrc.DefaultDepth, &r.problems)
	if err != nil {
		r.problems.AddError(doc.Position(0).File, err)
		return nil, r.problems.List()
	}
	r.elements = doc.Reader()
	var all []Template
	for _, child := range r.elements.Children(root.At) {
		if r.is(child, "template") {
			all = append(all, r.template(child.At))
		}
	}
	if len(all) == 0 && !names.Alike(root.Class, "templates") {
		r.problems.Addf(doc.Position(root.At), diag.Error, diag.BadDeclaration, "the root of a templates file is <templates>, not %s", report.Quote(root.Class))
	}
	return all, r.problems.List()
}

type reader struct {
	doc      source.Document
	elements source.Reader
	problems report.Collector
}

func (r *reader) template(at source.Handle) Template {
	t := Template{Pos: r.doc.Position(at), Tags: []source.Handle{at}}
	for _, v := range r.values(at) {
		switch strings.ToLower(v.Name) {
		case "name":
			t.Name = v.Text
		case ExtendsAttr:
			for parent := range strings.SplitSeq(v.Text, ",") {
				if trimmed := strings.TrimSpace(parent); trimmed != "" {
					t.Extends = append(t.Extends, trimmed)
				}
			}
		default:
			t.Values = append(t.Values, v)
		}
	}
	for _, child := range r.elements.Children(at) {
		if r.is(child, "properties") {
			t.Tags = append(t.Tags, child.At)
			t.Values = append(t.Values, r.values(child.At)...)
			r.ignoreContent(child)
		}
	}
	return t
}

func (r *reader) values(at source.Handle) []source.Value {
	var values []source.Value
	for _, a := range r.elements.Attrs(at) {
		values = append(values, source.Value{Name: a.Name, Text: a.Text, Pos: r.doc.Position(a.At)})
	}
	return source.Distinct(values, &r.problems)
}

// is reports whether an element has a class, and warns that any other is ignored.
func (r *reader) is(e source.Child, class string) bool {
	if !names.Alike(e.Class, class) {
		r.ignore(e.At, "element %s is ignored; <%s> is expected here", report.Quote(e.Class), class)
		return false
	}
	return true
}

func (r *reader) ignoreContent(e source.Child) {
	for _, child := range r.elements.Children(e.At) {
		r.ignore(child.At, "element %s is ignored; <%s> holds only attributes", report.Quote(child.Class), e.Class)
	}
	if text := strings.TrimSpace(r.elements.Text(e.At)); text != "" {
		r.ignore(e.At, "the text %s is ignored; <%s> holds only attributes", report.Quote(text), e.Class)
	}
}

func (r *reader) ignore(at source.Handle, format string, args ...any) {
	r.problems.Addf(r.doc.Position(at), diag.Warning, diag.Unused, format, args...)
}
