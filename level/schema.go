package level

import (
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/templates"
)

// schema is the classes that one load knows.
type schema struct {
	classes names.Index[declared]
	all     map[string]*classdef.Class
	// ofGame is true if Go or a class file declares any class.
	ofGame                            bool
	builtinClasses, builtinProperties map[string]bool
}

type declared struct {
	factory
	open bool
}

func (sc *schema) add(d declared) {
	if _, known := sc.classes.Exact(d.class.Name()); !known {
		sc.classes.Put(d.class.Name(), d)
		sc.all[d.class.Name()] = d.class
		sc.ofGame = sc.ofGame || !d.open
	}
}

// admit adds what a format has brought with a file.
func (sc *schema) admit(doc *Document) {
	for _, c := range doc.Classes {
		sc.add(declared{factory{class: c}, true})
	}
	for _, name := range doc.BuiltinClasses {
		sc.builtinClasses[name] = true
	}
	for _, name := range doc.BuiltinProperties {
		sc.builtinProperties[name] = true
	}
}

func (sc *schema) sorted() []*classdef.Class {
	return slices.SortedFunc(maps.Values(sc.all), func(a, b *classdef.Class) int { return strings.Compare(a.Name(), b.Name()) })
}

// loadClasses fills the schema from the registry and the class file.
func (s *scene) loadClasses() {
	s.schema = schema{
		all:               map[string]*classdef.Class{},
		builtinClasses:    map[string]bool{"level": true, "group": true, instanceClass: true},
		builtinProperties: map[string]bool{},
	}
	var inGo []*classdef.Class
	for _, f := range s.level.options.Registry.sorted() {
		s.schema.add(declared{factory: f})
		inGo = append(inGo, f.class)
	}
	for _, c := range slices.Concat(inGo, s.level.options.Classes) {
		for base := c; base != nil; base = base.Parent() {
			s.schema.add(declared{factory: factory{class: base}})
		}
	}
	if s.classPath = s.level.classPath(); s.classPath == "" {
		return
	}
	f, err := s.readText(s.classPath)
	if err != nil {
		s.fail(err)
		return
	}
	classes, list, _ := classdef.Read(f.Name, []byte(f.loaded), inGo...)
	s.collector.Add(withoutEncoding(list)...)
	for _, c := range classes {
		s.schema.add(declared{factory: factory{class: c}})
	}
}

// withoutEncoding drops the doubts that readText has reported already.
func withoutEncoding(list diag.List) diag.List {
	return slices.DeleteFunc(list, func(d diag.Diagnostic) bool { return d.Code == diag.Encoding && d.Severity != diag.Error })
}

// readTemplateFiles reads the templates files, and reports those that it can't.
func (s *scene) readTemplateFiles() {
	s.templatePaths, s.templateFiles = s.level.templatePaths(), nil
	for _, path := range s.templatePaths {
		if f, err := s.readXML(path, nil); err != nil {
			s.fail(err)
		} else {
			s.templateFiles = append(s.templateFiles, f)
		}
	}
}

// resolveTemplates returns the templates that the files define, with what was
// pushed into them. The set is nil after an error.
func (s *scene) resolveTemplates(problems *report.Collector) *templates.Set {
	if given := s.level.options.Templates; given != nil {
		return given
	}
	var all []templates.Definition
	for _, f := range s.templateFiles {
		raw := f.loaded
		if f.translation != nil || len(f.pushes) > 0 {
			var err error
			if raw, err = f.Form.Gzipped(false).Encode(f.renderPushes().String()); err != nil {
				problems.AddError(f.Name, err)
			}
		}
		definitions, list, _ := templates.Read(f.Name, []byte(raw))
		for _, d := range withoutEncoding(list) {
			d.Pos = f.place(d.Pos)
			problems.Add(d)
		}
		for _, d := range definitions {
			d.Pos = f.place(d.Pos)
			for i := range d.Values {
				d.Values[i].Pos = f.place(d.Values[i].Pos)
			}
			all = append(all, d)
		}
	}
	set, list, _ := templates.New(all...)
	problems.Add(list...)
	return set
}
