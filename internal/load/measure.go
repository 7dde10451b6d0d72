package load

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
)

// measure counts a file's objects with its prefabs expanded, once, and refuses cycles
// and what exceeds the limits.
func (ld *Loader) measure(f *fileset.File) (*prefabFile, error) {
	c, limits := &ld.prefabs, ld.config.Limits
	p := c.byPath[f.Path]
	if p == nil {
		p = &prefabFile{file: f}
		c.byPath[f.Path] = p
	}
	if p.measured {
		return p, nil
	}
	c.measuring = append(c.measuring, p)
	defer func() { c.measuring = c.measuring[:len(c.measuring)-1] }()

	p.size, p.depth = -1, 0 // the root doesn't count
	roles := []prefab.Role{prefab.Object}
	stream := f.Document().Stream(limits.Depth, nil)
	for tag := stream.Next(); tag != nil; tag = stream.Next() {
		role := prefab.RoleOf(roles[tag.Depth], tag.Class)
		roles = append(roles[:tag.Depth+1], role)
		if role.IsObject() {
			p.size++
		}
		depth := tag.Depth
		if role == prefab.Instance {
			inner, err := ld.measureIncluded(p, tag)
			if err != nil {
				return nil, err
			}
			p.size += inner.size
			depth += inner.depth
		}
		p.depth = max(p.depth, depth)
		switch {
		case p.size >= limits.Objects, c.expanded+p.size > 4*limits.Objects:
			return nil, report.Errorf(f.Locate(tag.At), diag.Limit, "with its prefabs the level has more than the limit of %d objects", limits.Objects)
		case p.depth >= limits.Depth:
			return nil, report.Errorf(f.Locate(tag.At), diag.Limit, "with its prefabs the level nests deeper than the limit of %d", limits.Depth)
		}
	}
	if err := stream.Err(); err != nil && f != ld.main { // the level's own builder will come to it
		ld.fail(err)
		p.broken, p.size, p.depth = true, 0, 0
	}
	p.measured = true
	c.expanded += p.size
	return p, nil
}

// nothing is the prefab of an instance that brings in no objects.
var nothing prefabFile

// measureIncluded returns the measured prefab of an instance's tag.
func (ld *Loader) measureIncluded(outer *prefabFile, tag *source.Tag) (*prefabFile, error) {
	a, ok := source.FindAttr(tag.Attrs, prefab.FileAttr)
	if !ok {
		return &nothing, nil
	}
	p, underWay := ld.findPrefab(outer.file, a.Text), ld.prefabs.measuring
	if !p.usable() {
		return &nothing, nil
	}
	if start := slices.Index(underWay, p); start >= 0 {
		var chain strings.Builder
		for _, link := range underWay[start:] {
			chain.WriteString(link.file.Name + " -> ")
		}
		return nil, report.Errorf(outer.file.Locate(a.TextAt), diag.Cycle, "prefabs include each other: %s%s", chain.String(), p.file.Name)
	}
	if len(underWay) >= ld.config.Limits.Depth {
		return nil, report.Errorf(outer.file.Locate(a.TextAt), diag.Limit, "prefabs nest deeper than the limit of %d", len(underWay))
	}
	outer.include(p)
	return ld.measure(p.file)
}

func (p *prefabFile) include(inner *prefabFile) {
	if len(p.includes) == 0 || p.includes[len(p.includes)-1] != inner {
		p.includes = append(p.includes, inner)
	}
}

// realPath returns what is equal for a file and each symbolic link to it.
func (ld *Loader) realPath(f *fileset.File) string {
	known := ld.prefabs.realPaths
	if known[f.Path] == "" {
		known[f.Path] = ld.config.Files.FS.Real(f.Path)
	}
	return known[f.Path]
}

// reaches reports whether a prefab is a file under any name, or includes it at any depth.
func (ld *Loader) reaches(p *prefabFile, f *fileset.File, seen map[*prefabFile]bool) bool {
	if seen[p] || p.file == nil {
		return false
	}
	seen[p] = true
	path := ld.realPath(p.file)
	leadsThere := func(inner *prefabFile) bool { return ld.reaches(inner, f, seen) }
	return path == ld.realPath(f) || slices.ContainsFunc(p.includes, leadsThere) || slices.ContainsFunc(ld.prefabs.added[path], leadsThere)
}
