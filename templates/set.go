package templates

import (
	"iter"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// Template is a named set of values, inherited ones included.
type Template struct {
	definition Definition
	parents    []*Template
	values     []Value
	state      uint8
}

const (
	unresolved = iota
	resolving
	resolved
)

// Name returns the template's name.
func (t *Template) Name() string { return t.definition.Name }

// Pos returns the place of the template's definition.
func (t *Template) Pos() diag.Position { return t.definition.Pos }

// Parents yields the templates that t extends directly.
func (t *Template) Parents() iter.Seq[*Template] { return slices.Values(t.parents) }

// Values yields each key once, in rising precedence: inherited ones first.
func (t *Template) Values() iter.Seq[Value] { return slices.Values(t.values) }

// Set is a collection of templates. A nil Set is empty.
type Set struct {
	index names.Index[*Template]
	all   []*Template
}

// Find returns the template of that name, or the only one whose name differs
// just in letter case and surrounding space, or nil.
func (s *Set) Find(name string) *Template {
	if s == nil {
		return nil
	}
	t, _ := s.index.Get(name)
	return t
}

// All yields the templates in the order of their definitions.
func (s *Set) All() iter.Seq[*Template] {
	if s == nil {
		s = new(Set)
	}
	return slices.Values(s.all)
}

// Names yields the names of [Set.All].
func (s *Set) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for t := range s.All() {
			if !yield(t.Name()) {
				return
			}
		}
	}
}

// mostInherited bounds the values of all templates together, which inheritance
// can make the square of their files' size.
const mostInherited = 2_000_000

// New resolves definitions into a set. Of two with one name the later wins,
// with a warning. A missing parent is a warning too. Templates that extend each
// other are an error, which is then the whole list.
func New(definitions ...Definition) (*Set, diag.List, error) {
	r := resolver{set: new(Set)}
	for _, d := range definitions {
		if strings.TrimSpace(d.Name) == "" {
			r.problems.Addf(d.Pos, diag.Warning, diag.BadDeclaration, "this template has no name, and is ignored")
			continue
		}
		if earlier, twice := r.set.index.Exact(d.Name); twice {
			r.problems.Addf(d.Pos, diag.Warning, diag.Repeated, "template %s replaces the one at %v", report.Quote(d.Name), earlier.Pos())
			earlier.definition = d
			continue
		}
		t := &Template{definition: d}
		r.set.index.Put(d.Name, t)
		r.set.all = append(r.set.all, t)
	}
	for _, t := range r.set.all {
		r.resolve(t)
	}
	list := r.problems.List()
	if err := list.Err(); err != nil {
		return nil, list, err
	}
	return r.set, list, nil
}

type resolver struct {
	set      *Set
	problems report.Collector
	chain    []string
	total    int
}

func (r *resolver) resolve(t *Template) {
	switch {
	case t.state == resolved:
		return
	case t.state == resolving:
		if r.problems.Admit(diag.Error, diag.Cycle) {
			chain := report.Chain(r.chain[slices.Index(r.chain, t.Name()):])
			r.problems.Append(diag.Diagnostic{Pos: t.Pos(), Severity: diag.Error, Code: diag.Cycle, Message: "templates extend each other: " + chain})
		}
		return
	case len(r.chain) > xmlsrc.DefaultDepth:
		r.problems.Addf(t.Pos(), diag.Error, diag.Limit, "templates extend each other more than %d deep", xmlsrc.DefaultDepth)
		return
	}
	t.state, r.chain = resolving, append(r.chain, t.Name())
	var values []Value
	for _, name := range t.definition.Extends {
		if parent := r.parent(t, name); parent != nil {
			r.resolve(parent)
			if r.total += len(parent.values); r.total > mostInherited {
				r.problems.Addf(t.Pos(), diag.Error, diag.Limit, "templates inherit more than the limit of %d values in all", mostInherited)
				break
			}
			t.parents, values = append(t.parents, parent), append(values, parent.values...)
		}
	}
	t.values = lastOfEach(append(values, r.own(t)...))
	t.state, r.chain = resolved, r.chain[:len(r.chain)-1]
}

func (r *resolver) parent(t *Template, name string) *Template {
	parent := r.set.Find(name)
	if parent == nil && r.problems.Admit(diag.Warning, diag.UnknownTemplate) {
		r.problems.Append(diag.Diagnostic{
			Pos: t.Pos(), Severity: diag.Warning, Code: diag.UnknownTemplate,
			Message: "template " + report.Quote(t.Name()) + " extends unknown template " + report.Quote(name) + diag.DidYouMean(name, r.set.Names()),
		})
	} else if parent != nil && parent.Name() != name {
		r.problems.Addf(t.Pos(), diag.Note, diag.Spelling, "template %s is taken as %s", report.Quote(name), report.Quote(parent.Name()))
	}
	return parent
}

func (r *resolver) own(t *Template) []Value {
	var values []Value
	seen := map[string]bool{}
	for _, v := range t.definition.Values {
		if v.Key == "name" || v.Key == "template" {
			r.problems.Addf(v.Pos, diag.Warning, diag.Unused, "%q belongs to each object and never comes from a template", v.Key)
			continue
		}
		if seen[v.Key] {
			r.problems.Addf(v.Pos, diag.Warning, diag.Repeated, "key %s is repeated; the last one wins", report.Quote(v.Key))
		}
		seen[v.Key], v.Template = true, t.Name()
		values = append(values, v)
	}
	return values
}

func lastOfEach(values []Value) []Value {
	last := make(map[string]int, len(values))
	for i, v := range values {
		last[v.Key] = i
	}
	kept := make([]Value, 0, len(last))
	for i, v := range values {
		if last[v.Key] == i {
			kept = append(kept, v)
		}
	}
	return kept
}
