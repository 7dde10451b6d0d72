package level

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
)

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
	if err := scanner.Err(); err != nil && f != s.main { // the level's own loader will come to it
		s.fail(err)
		p.broken, p.size, p.depth = true, 0, 0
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
	p := s.prefab(f, a.Value(f.Text))
	if !p.usable() {
		return extent{size: 1}, nil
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
	if _, err := s.measure(p.file); err != nil {
		return extent{}, err
	}
	return extent{1 + p.size, p.depth}, nil
}
