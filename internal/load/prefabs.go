package load

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// prefabFile is a file that instances bring in. It is measured before it is built,
// so that one too large to expand costs no memory.
type prefabFile struct {
	file *fileset.File
	// absent says why there is no file.
	absent string
	// broken is true if the file has an error, which has been reported.
	broken bool

	measured bool
	// size and depth count the objects below the root, with instances expanded.
	size, depth int
	includes    []*prefabFile

	built bool
	parts []part
	// used is true once a load or a spawn that needed it has succeeded.
	used bool
	// spawnable is true once it is known not to include the level.
	spawnable bool
}

func (p *prefabFile) usable() bool { return p.absent == "" && !p.broken }

// part is one object of a prefab. All its instances share its shape.
type part struct {
	kind     *kind
	shape    *store.Shape
	marks    store.Mark
	named    bool
	children []part
}

// prefabCache has each prefab that a load has met.
type prefabCache struct {
	byPath      map[string]*prefabFile
	byReference map[reference]*prefabFile
	// measuring and building are the prefabs under way, the outermost first.
	measuring, building []*prefabFile
	// unproven were built by the load or the spawn that is under way.
	unproven []*prefabFile
	// expanded is the sum of all sizes.
	expanded int
	// realPaths has the results of [Loader.realPath], by path.
	realPaths map[string]string
	// added has the prefabs that edits have made a file include, by its real path.
	added map[string][]*prefabFile
}

type reference struct {
	from *fileset.File
	text string
}

func newPrefabCache() prefabCache {
	return prefabCache{
		byPath: map[string]*prefabFile{}, byReference: map[reference]*prefabFile{},
		realPaths: map[string]string{}, added: map[string][]*prefabFile{},
	}
}

// keepUnproven follows a load or a spawn that has succeeded.
func (c *prefabCache) keepUnproven() {
	for _, p := range c.unproven {
		p.used = true
	}
	c.unproven = nil
}

// forgetUnusedPrefabs follows a spawn that has failed, so that a mended file is read afresh.
func (ld *Loader) forgetUnusedPrefabs() {
	c := &ld.prefabs
	for path, p := range c.byPath {
		if !p.used && p.file != ld.main {
			delete(c.byPath, path)
			ld.files.Forget(path)
		}
	}
	clear(c.byReference)
	clear(c.realPaths)
	c.unproven = nil
}

// findPrefab returns what a reference in a file means.
func (ld *Loader) findPrefab(from *fileset.File, text string) *prefabFile {
	c := &ld.prefabs
	if p := c.byReference[reference{from, text}]; p != nil {
		return p
	}
	path, err := ld.files.Resolve(from, text)
	p := c.byPath[path]
	if err != nil {
		p = &prefabFile{absent: ld.describeAbsence(text, err)}
	} else if p == nil {
		file, err := ld.readDocument(path, ld.files.Read)
		if err != nil {
			ld.fail(err)
		}
		p = &prefabFile{file: file, broken: err != nil}
		c.byPath[path] = p
	}
	c.byReference[reference{from, text}] = p
	return p
}

// IsPrefab reports whether an instance has brought in a file.
func (ld *Loader) IsPrefab(f *fileset.File) bool {
	return f != ld.main && ld.prefabs.byPath[f.Path] != nil
}

func (ld *Loader) describeAbsence(text string, cause error) string {
	if !errors.Is(cause, fs.ErrNotExist) {
		return fmt.Sprintf("prefab %s is not loaded: %v", report.Quote(text), cause)
	}
	first, _, inFolder := strings.Cut(strings.ReplaceAll(text, `\`, "/"), "/")
	likeMount := inFolder && first == strings.ToUpper(first) && first != strings.ToLower(first)
	for prefix := range ld.config.Files.Mounts {
		likeMount = likeMount && strings.Trim(prefix, `/\`) != first
	}
	if likeMount {
		return fmt.Sprintf("prefab %s is missing; is %s a mount that was not given?", report.Quote(text), diag.Printable(first))
	}
	return fmt.Sprintf("prefab %s is missing", report.Quote(text))
}

// build loads a prefab's file, once, and turns its objects into parts.
func (ld *Loader) build(p *prefabFile) error {
	if p.built || !p.usable() {
		return nil
	}
	if _, err := ld.measure(p.file); err != nil || !p.usable() {
		return err
	}
	c := &ld.prefabs
	if p.file == ld.main || slices.Contains(c.building, p) {
		return cycleError(p.file)
	}
	c.building = append(c.building, p)
	defer func() { c.building = c.building[:len(c.building)-1] }()
	b := ld.newBuilder(p.file, prefab.Aimed{})
	root, err := b.run()
	if err != nil {
		return err
	}
	ld.parameters.passer.Rank(p.file)
	ld.parameters.passer.Fix(root, p.file)
	for child := range root.Children(0) {
		b.settle(child)
	}
	b.aimParameters(root)
	if _, err := b.applyPatches(root); err != nil {
		return err
	}
	p.parts, p.size = ld.classes.partsOf(root)
	p.built = true
	c.unproven = append(c.unproven, p)
	return nil
}

func cycleError(f *fileset.File) error {
	return report.Errorf(diag.Position{File: f.Name}, diag.Cycle, "%s can't be a prefab of itself", f.Name)
}

// settle turns what the file says of each object in a subtree into a layer.
func (b *builder) settle(top *tree.Node) {
	for n := range top.Walk(0) {
		place := placeIn(b.file, b.aimed, n)
		if place.File == nil {
			continue
		}
		layer := &store.Layer{Source: store.FromPrefab, Label: b.file.Name, Below: n.Rec.Shape().Base, Place: place}
		if b.patch != nil {
			layer.Incidental = !b.patch.isNew(n)
			if b.patch.ofLevel {
				layer.Source = store.FromObject
			}
		}
		for slot, o := range n.Rec.Overrides() {
			layer.Put(slot, o)
		}
		n.Rec.Reshape(n.Rec.Table().Shape(store.Override{}, layer))
		n.Mark(store.InFile, false)
	}
}

// partsOf returns the parts for a settled object's children, and counts them at all depths.
func (c *classes) partsOf(parent *tree.Node) (parts []part, count int) {
	for n := range tree.Either.Children(parent) {
		children, below := c.partsOf(n)
		one := part{kind: c.kindOf(n.Rec), shape: n.Rec.Shape(), marks: store.Inner, children: children}
		_, one.named = one.shape.BaseText(store.NameSlot)
		if n.Is(store.Instance) {
			one.marks |= store.Instance
		}
		parts = append(parts, one)
		count += 1 + below
	}
	return parts, count
}

// instantiate puts a node for each part below parent.
func instantiate(parent *tree.Node, parts []part, create func(*part) *tree.Node) {
	for i := range parts {
		n := create(&parts[i])
		n.Mark(parts[i].marks, true)
		parent.Insert(n, nil)
		instantiate(n, parts[i].children, create)
	}
}
