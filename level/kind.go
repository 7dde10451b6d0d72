package level

import (
	"fmt"
	"maps"
	"reflect"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
)

const instanceClass = "instance"

// kind is a class as one scene uses it.
type kind struct {
	table *store.Table
	make  func() Object // nil without a Go type
	// instance is true of the class whose objects bring in prefabs.
	instance bool
	// unknown is true of a class that should have been declared.
	unknown bool
	// escaped is true once a name looks like an _xHHHH_ escape, so that an
	// attribute's spelling can't be taken for its name.
	escaped bool
	// templates and shapes let a load find a template's shape by its name.
	templates store.Index
	shapes    []*store.Shape
}

// kinds has a scene's kinds, by class name and by the spelling of a tag.
type kinds struct {
	byClass map[string]*kind
	// foldedClasses has the names in byClass, as names.Fold gives them.
	foldedClasses map[string]bool
	tags          store.Index
	byTag         []*kind
	// inherited counts the values in all shapes, which a hostile file can make
	// the product of its classes and its template keys.
	inherited int
}

const (
	mostClasses   = 1 << 16
	mostInherited = 8 << 20
)

// declaredAs returns what is declared for a class name in any letter case.
func (s *scene) declaredAs(name string) (declared, bool) {
	if d, ok := s.schema.classes.Exact(name); ok || s.schema.builtinClasses[name] {
		return d, ok
	}
	return s.schema.classes.Get(name)
}

func (s *scene) kindFor(name string) (*kind, error) {
	d, isDeclared := s.declaredAs(name)
	if isDeclared {
		name = d.class.Name()
	} else if s.schema.ofGame && !s.schema.builtinClasses[name] && s.schema.builtinClasses[names.Fold(name)] {
		name = names.Fold(name)
	}
	if k := s.byClass[name]; k != nil {
		return k, nil
	}
	if len(s.byClass) >= mostClasses {
		return nil, fmt.Errorf("the level has more than the limit of %d classes", mostClasses)
	}
	if !isDeclared {
		var err error
		if d.class, err = classdef.New(nil, strings.Clone(name), nil); err != nil {
			return nil, err
		}
	}
	k := &kind{
		table: store.NewTable(d.class, !isDeclared || d.open, (*host)(s), s.main.Text), make: d.make,
		instance: names.Alike(name, instanceClass),
		unknown:  !isDeclared && s.schema.ofGame && !s.schema.builtinClasses[name],
	}
	k.table.Literal = k.table.Open && (!s.schema.ofGame || d.open) && !k.instance
	for name := range k.table.Names() {
		k.escaped = k.escaped || strings.Contains(name, "_x")
	}
	s.byClass[name] = k
	s.foldedClasses[names.Fold(name)] = true
	return k, nil
}

func (s *scene) kindOf(n *node) *kind { return s.byClass[n.Class()] }

func (s *scene) unknownClass(name string) string {
	known := maps.Clone(s.schema.builtinClasses)
	for class := range s.schema.all {
		known[class] = true
	}
	return "unknown class " + report.Quote(name) + diag.DidYouMean(name, maps.Keys(known))
}

// construct returns the record of a new Go object, or nil for a class without a factory.
func (s *scene) construct(k *kind) *store.Record {
	if k.make == nil {
		return nil
	}
	o := k.make()
	r := recordOf(o)
	if r.Node() != nil || r.Table().Class != k.table.Class && r.Table().Class.Name() != k.table.Class.Name() {
		panic(fmt.Sprintf("level: the factory of class %q must return a new %v of that class each time", k.table.Class.Name(), reflect.TypeOf(o)))
	}
	r.Attach(o)
	_, resets := o.(Resetter)
	s.lively = s.lively || resets || r.Lively()
	return r
}

// newNode returns an unlinked node of a shape. If embodied, its object is of the
// class's Go type.
func (s *scene) newNode(shape *store.Shape, embodied bool) *node {
	var r *store.Record
	if embodied {
		r = s.construct(s.byClass[shape.Table.Class.Name()])
	}
	if r == nil {
		r = new(store.Record)
	}
	r.Reshape(shape)
	return store.NewNode(r)
}
