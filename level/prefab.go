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
	"github.com/propbag/propbag/internal/xmlsrc"
)

// prefab is a file that instances bring in. It is measured before it is built,
// so that one too large to expand costs no memory.
type prefab struct {
	file *file
	// absent says why there is no file.
	absent error
	// size and depth count the objects below the root, with instances expanded.
	size, depth int
	measured    bool
	parts       []part
	built       bool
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
	expanded    int // the sizes of all prefabs
}

type reference struct {
	from *file
	text string
}

// prefab returns what a reference in a file means. A file that is absent is no
// error, but a broken one is.
func (s *scene) prefab(from *file, text string) (*prefab, error) {
	if p := s.byReference[reference{from, text}]; p != nil {
		return p, nil
	}
	path, err := s.resolve(from.path, text)
	p := s.byPath[path]
	if err != nil {
		p = &prefab{absent: s.absence(text, err)}
	} else if p == nil {
		f, err := s.readXML(path, nil)
		if err != nil {
			return nil, err
		}
		p = &prefab{file: f}
		s.byPath[path] = p
	}
	s.byReference[reference{from, text}] = p
	return p, nil
}

func (s *scene) absence(text string, cause error) error {
	if !errors.Is(cause, fs.ErrNotExist) {
		return fmt.Errorf("prefab %s is not loaded: %w", report.Quote(text), cause)
	}
	first, _, nested := strings.Cut(strings.ReplaceAll(text, `\`, "/"), "/")
	for prefix := range s.level.options.Mounts {
		nested = nested && strings.Trim(prefix, `/\`) != first
	}
	if nested && first == strings.ToUpper(first) && first != strings.ToLower(first) {
		return fmt.Errorf("prefab %s is missing; is %s a mount that was not given?", report.Quote(text), diag.Printable(first))
	}
	return fmt.Errorf("prefab %s is missing", report.Quote(text))
}

// measure counts a file's objects with its prefabs expanded, and refuses cycles
// and what exceeds the limits.
func (s *scene) measure(f *file) (*prefab, error) {
	p := s.byPath[f.path]
	if p == nil {
		p = &prefab{file: f}
		s.byPath[f.path] = p
	}
	if p.measured {
		return p, nil
	}
	s.chain = append(s.chain, f)
	defer func() { s.chain = s.chain[:len(s.chain)-1] }()
	limits, scanner := s.level.options.Limits, xmlsrc.NewScanner(f.File, nil)
	scanner.MaxDepth = limits.Depth
	p.size, p.depth = -1, 0
	for token := scanner.Next(); token != xmlsrc.Done; token = scanner.Next() {
		if token != xmlsrc.Open {
			continue
		}
		inner, err := s.measureElement(f, scanner)
		if err != nil {
			return nil, err
		}
		p.size, p.depth = p.size+inner.size, max(p.depth, scanner.Depth()-1+inner.depth)
		switch {
		case p.size >= limits.Objects, s.expanded+p.size > 4*limits.Objects:
			return nil, report.Errorf(f.position(scanner.Start), diag.Limit, "with its prefabs the level has more than the limit of %d objects", limits.Objects)
		case p.depth >= limits.Depth:
			return nil, report.Errorf(f.position(scanner.Start), diag.Limit, "with its prefabs the level nests deeper than the limit of %d", limits.Depth)
		}
	}
	if err := scanner.Err(); err != nil {
		return nil, err
	}
	p.measured, s.expanded = true, s.expanded+p.size
	return p, nil
}

type extent struct{ size, depth int }

func (s *scene) measureElement(f *file, scanner *xmlsrc.Scanner) (extent, error) {
	is := func(name string) bool { return strings.EqualFold(scanner.Name, name) }
	if is(overrideTag) || is(removeTag) || is(propertiesTag) {
		return extent{}, nil
	}
	if !is(instanceClass) {
		return extent{size: 1}, nil
	}
	a, ok := xmlsrc.FindAttr(f.Text, scanner.Attrs, fileProperty)
	if !ok {
		return extent{size: 1}, nil
	}
	p, err := s.prefab(f, a.Value(f.Text))
	if err != nil || p.absent != nil {
		return extent{size: 1}, err
	}
	if at := slices.Index(s.chain, p.file); at >= 0 {
		var chain strings.Builder
		for _, link := range s.chain[at:] {
			chain.WriteString(link.Name + " -> ")
		}
		return extent{}, report.Errorf(f.position(a.ValueStart), diag.Cycle, "prefabs include each other: %s%s", chain.String(), p.file.Name)
	}
	if len(s.chain) >= s.level.options.Limits.Depth {
		return extent{}, report.Errorf(f.position(a.ValueStart), diag.Limit, "prefabs nest deeper than the limit of %d", len(s.chain))
	}
	if p, err = s.measure(p.file); err != nil {
		return extent{}, err
	}
	return extent{1 + p.size, p.depth}, nil
}

// build loads a prefab's file, once, and turns its objects into parts.
func (s *scene) build(p *prefab) error {
	if p.built {
		return nil
	}
	if _, err := s.measure(p.file); err != nil {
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
	p.size = 0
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

// expand gives an instance that is not from a file its prefab's objects. It
// returns the warnings of a prefab that is used for the first time.
func (s *scene) expand(n *node, path string, embodied bool) (diag.List, error) {
	p, err := s.prefab(s.main, path)
	if err == nil && p.absent != nil {
		delete(s.byReference, reference{s.main, path}) // the file may yet be written
		return nil, p.absent
	} else if err == nil {
		err = s.build(p)
	}
	if err != nil {
		s.fail(err)
	}
	warnings, err := s.conclude()
	if err != nil {
		s.forget(p)
		return nil, err
	}
	s.instantiate(n, p.parts, func(part *part) *node { return s.newNode(part.shape, embodied) })
	return warnings, nil
}

// forget drops the prefabs that failed, so that a mended file is read afresh.
func (s *scene) forget(failed *prefab) {
	for path, p := range s.byPath {
		if (!p.built || p == failed) && p.file != s.main {
			delete(s.byPath, path)
			delete(s.files, path)
		}
	}
	clear(s.byReference)
}
