package level

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
)

// prefab is a file that instances bring in. It is measured before it is built,
// so that one too large to expand costs no memory.
type prefab struct {
	file *file
	// absent says why there is no file.
	absent string
	// broken is true if the file has an error, which has been reported.
	broken bool
	// size and depth count the objects below the root, with instances expanded.
	size, depth int
	measured    bool
	parts       []part
	built, used bool
}

// part is one object of a prefab. All its instances share its shape.
type part struct {
	kind     *kind
	shape    *store.Shape
	marks    store.Mark
	named    bool
	children []part
}

type prefabs struct {
	byPath      map[string]*prefab
	byReference map[reference]*prefab
	chain       []*file // being measured
	building    []*prefab
	unproven    []*prefab // built by the load or the spawn under way
	expanded    int       // the sizes of all prefabs
}

type reference struct {
	from *file
	text string
}

func (p *prefab) usable() bool { return p.absent == "" && !p.broken }

// prefab returns what a reference in a file means.
func (s *scene) prefab(from *file, text string) *prefab {
	if p := s.byReference[reference{from, text}]; p != nil {
		return p
	}
	path, err := s.resolve(from.path, text)
	p := s.byPath[path]
	if err != nil {
		p = &prefab{absent: s.absence(text, err)}
	} else if p == nil {
		p = new(prefab)
		if p.file, err = s.readXML(path, nil); err != nil {
			s.fail(err)
			p.broken = true
		}
		s.byPath[path] = p
	}
	s.byReference[reference{from, text}] = p
	return p
}

func (s *scene) absence(text string, cause error) string {
	if !errors.Is(cause, fs.ErrNotExist) {
		return fmt.Sprintf("prefab %s is not loaded: %v", report.Quote(text), cause)
	}
	first, _, nested := strings.Cut(strings.ReplaceAll(text, `\`, "/"), "/")
	for prefix := range s.level.options.Mounts {
		nested = nested && strings.Trim(prefix, `/\`) != first
	}
	if nested && first == strings.ToUpper(first) && first != strings.ToLower(first) {
		return fmt.Sprintf("prefab %s is missing; is %s a mount that was not given?", report.Quote(text), diag.Printable(first))
	}
	return fmt.Sprintf("prefab %s is missing", report.Quote(text))
}

// build loads a prefab's file, once, and turns its objects into parts.
func (s *scene) build(p *prefab) error {
	if p.built || !p.usable() {
		return nil
	}
	if _, err := s.measure(p.file); err != nil || !p.usable() {
		return err
	}
	if p.file == s.main || slices.Contains(s.building, p) {
		return report.Errorf(diag.Position{File: p.file.Name}, diag.Cycle, "%s can't be a prefab of itself", p.file.Name)
	}
	s.building = append(s.building, p)
	defer func() { s.building = s.building[:len(s.building)-1] }()
	ld := loader{scene: s, file: p.file}
	root, err := ld.run()
	if err != nil {
		return err
	}
	p.size, s.unproven = 0, append(s.unproven, p)
	p.parts, p.built, p.file.directives = s.partsOf(root, p), true, nil
	return nil
}

// partsOf turns what a prefab's file says of each child into a layer.
func (s *scene) partsOf(parent *node, p *prefab) []part {
	var parts []part
	for n := range parent.Children(store.Deleted) {
		shape := n.Rec.Shape()
		if place := p.file.placeOf(n); place.file != nil {
			layer := &store.Layer{Source: store.FromPrefab, Label: p.file.Name, Below: shape.Base, Place: place}
			for slot, o := range n.Rec.Overrides() {
				layer.Put(slot, o)
			}
			shape = shape.Table.Shape(store.Override{}, layer)
		}
		one := part{kind: s.kindOf(n), shape: shape, marks: store.Inner, children: s.partsOf(n, p)}
		if _, one.named = shape.BaseText(store.NameSlot); n.Is(store.Instance) {
			one.marks |= store.Instance
		}
		p.size++
		parts = append(parts, one)
	}
	return parts
}

func (s *scene) instantiate(parent *node, parts []part, create func(*part) *node) {
	for i := range parts {
		n := create(&parts[i])
		n.Mark(parts[i].marks, true)
		parent.Insert(n, nil)
		s.instantiate(n, parts[i].children, create)
	}
}

// missingPrefab is the error for a prefab that is absent, which only warns in a file.
type missingPrefab string

func (m missingPrefab) Error() string { return string(m) }

// fetch returns a prefab after the load, and logs the warnings of a new one.
func (s *scene) fetch(path string) (*prefab, error) {
	p := s.prefab(s.main, path)
	if p.absent != "" {
		delete(s.byReference, reference{s.main, path}) // the file may yet be written
		return nil, missingPrefab(p.absent)
	}
	if err := s.build(p); err != nil {
		s.fail(err)
	}
	warnings, err := s.conclude()
	if err != nil {
		s.forget()
		return nil, err
	}
	s.keep()
	if s.problems = append(s.problems, warnings...); s == s.level.scene {
		s.level.log(warnings)
	}
	return p, nil
}

// vetPrefab refuses a file that would keep the level from loading, and warns of a missing one.
func (s *scene) vetPrefab(instance *node, path string) error {
	_, err := s.fetch(path)
	if missing, ok := errors.AsType[missingPrefab](err); ok {
		s.level.reporter.Once(instance.Class(), fileProperty, path, func() diag.Diagnostic {
			return diag.Diagnostic{Pos: instance.Rec.Where(fileProperty), Severity: diag.Warning, Code: diag.MissingFile, Message: string(missing)}
		})
		return nil
	}
	return err
}

// forget drops the prefabs that no object comes from, so that a mended file is read afresh.
func (s *scene) forget() {
	for path, p := range s.byPath {
		if !p.used && p.file != s.main {
			delete(s.byPath, path)
			delete(s.files, path)
		}
	}
	clear(s.byReference)
	s.unproven = nil
}

// keep marks the prefabs of a load or a spawn that succeeded.
func (s *scene) keep() {
	for _, p := range s.unproven {
		p.used = true
	}
	s.unproven = nil
}
