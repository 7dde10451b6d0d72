package load

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// MissingPrefab is the error for a prefab that is absent, which in a file only warns.
type MissingPrefab string

func (m MissingPrefab) Error() string { return string(m) }

// NewObject returns an unlinked node of a class, without values. It refuses a class
// that can only be a typo.
func (ld *Loader) NewObject(class string) (*tree.Node, error) {
	c := &ld.classes
	if k := c.kinds[class]; k != nil && k.declared { // so the name can stand for no other
		return ld.NewNode(k.table.Plain()), nil
	}
	if _, declared := c.lookup(class); !declared && c.isTypo(class) && !c.builtinClasses[strings.ToLower(class)] {
		return nil, errors.New(c.describeUnknown(class))
	}
	return ld.newOfClass(class)
}

// IsBuiltin reports whether a format supplies a property by itself.
func (ld *Loader) IsBuiltin(property string) bool { return ld.classes.builtinProperties[property] }

func (ld *Loader) newOfClass(class string) (*tree.Node, error) {
	k, err := ld.classes.kindFor(class)
	if err != nil {
		return nil, err
	}
	return ld.NewNode(k.table.Plain()), nil
}

// NewNode returns an unlinked node of a shape.
func (ld *Loader) NewNode(shape *store.Shape) *tree.Node {
	r := ld.NewRecord(shape.Table)
	r.Reshape(shape)
	return store.NewNode(r)
}

// Underlay puts the layers that a format has resolved, the lowest first, below the
// values of a node that is not linked yet.
func Underlay(n *tree.Node, layers []*source.Layer) {
	t := n.Rec.Table()
	var top *store.Layer
	for _, from := range layers {
		top = newLayer(t, from, top)
	}
	n.Rec.Adopt(n.Rec.Over(t.Shape(n.Rec.Own(store.TemplateSlot), top)))
}

// NewRecord returns the record of a new object, which has its class's Go type if there is one.
func (ld *Loader) NewRecord(t *store.Table) *store.Record {
	var r *store.Record
	if !ld.config.DataOnly {
		r = ld.classes.construct(ld.classes.kinds[t.Class.Name()])
	}
	if r == nil {
		r = new(store.Record)
	}
	return r
}

// UseGoTypes ends [Config.DataOnly].
func (ld *Loader) UseGoTypes() { ld.config.DataOnly = false }

// Expand brings in the prefab of a new node, if it is an instance that names one.
func (ld *Loader) Expand(n *tree.Node) error { return ld.expand(n, false) }

// ExpandSpawn is like [Loader.Expand], but also refuses a link to the level's own file,
// which a save game may hold.
func (ld *Loader) ExpandSpawn(n *tree.Node) error { return ld.expand(n, true) }

func (ld *Loader) expand(n *tree.Node, isSpawn bool) error {
	if !prefab.IsInstance(n.Class()) {
		return nil
	}
	n.Mark(store.Instance, true)
	path, _ := n.Rec.TextOf(prefab.FileAttr) // an instance need not have a file
	if path == "" {
		return nil
	}
	var outside []*fileset.File
	if isSpawn && !ld.findPrefab(ld.main, path).spawnable {
		outside = append(outside, ld.main)
	}
	p, err := ld.fetch(ld.main, path, outside...)
	if err != nil {
		return err
	}
	p.spawnable = p.spawnable || isSpawn
	instantiate(n, p.parts, func(part *part) *tree.Node { return ld.NewNode(part.shape) })
	ld.passParameters(n)
	if isSpawn {
		return ld.vetArguments(n)
	}
	return nil
}

// Respawn returns a stand-in for an object that was spawned into an earlier load, with
// only its prefab's objects. A missing prefab becomes a warning.
func (ld *Loader) Respawn(old *tree.Node) (*tree.Node, error) {
	n, err := ld.newOfClass(old.Class())
	if err != nil {
		return nil, err
	}
	if path, err := old.Rec.TextOf(prefab.FileAttr); err == nil && old.Is(store.Instance) {
		n.Rec.Put(n.Rec.Table().Intern(prefab.FileAttr), store.Given(path))
	}
	err = ld.Expand(n)
	if missing, ok := errors.AsType[MissingPrefab](err); ok {
		d := diag.Diagnostic{Pos: diag.Position{File: ld.main.Name}, Severity: diag.Warning, Code: diag.MissingFile, Message: string(missing)}
		ld.findings.kept = append(ld.findings.kept, d)
		return n, nil
	}
	return n, err
}

// fetch returns a prefab after the load. It refuses one that is or includes a file
// which must stay outside it.
func (ld *Loader) fetch(from *fileset.File, path string, outside ...*fileset.File) (*prefabFile, error) {
	p := ld.findPrefab(from, path)
	if p.absent != "" {
		delete(ld.prefabs.byReference, reference{from, path}) // the file may yet be written
		return nil, MissingPrefab(p.absent)
	}
	if err := ld.build(p); err != nil {
		ld.fail(err)
	} else if i := slices.IndexFunc(outside, func(f *fileset.File) bool { return ld.reaches(p, f, map[*prefabFile]bool{}) }); i >= 0 {
		ld.fail(cycleError(outside[i]))
	}
	warnings, err := ld.findings.conclude()
	if err != nil {
		ld.forgetUnusedPrefabs()
		return nil, err
	}
	ld.prefabs.keepUnproven()
	if len(warnings) > 0 && !ld.config.DataOnly {
		ld.config.Log(warnings)
	}
	return p, nil
}

// VetPrefab returns an error if the level could not be loaded again with another
// file for an instance. In is the file that would say so, or nil for the level's own.
func (ld *Loader) VetPrefab(instance *tree.Node, in *fileset.File, path string) error {
	in = cmp.Or(in, ld.main)
	p, err := ld.fetch(in, path, in, ld.main)
	if err != nil {
		return err
	}
	count := ld.tree.Count() + p.size
	for n := range instance.Walk(0) {
		if n != instance && n.Is(store.Inner) {
			count--
		}
	}
	if err := ld.withinLimits(count, instance.Depth()+p.depth); err != nil {
		return err
	}
	if outer := ld.realPath(in); !slices.Contains(ld.prefabs.added[outer], p) {
		ld.prefabs.added[outer] = append(ld.prefabs.added[outer], p) // so that a second change can't close a cycle with this one
	}
	return nil
}

// Fits returns an error if a level with a subtree under parent could not be loaded
// again. The subtree is new, or is about to be moved there.
func (ld *Loader) Fits(n, parent *tree.Node) error {
	if !prefab.RoleOf(prefab.ContainerOf(parent), n.Class()).IsObject() {
		return fmt.Errorf("an object of class %s can't be here, where a file would take it for part of the instance", report.Quote(n.Class()))
	}
	count, depth := ld.tree.Count(), 0
	for below := range n.Walk(0) {
		if n.Parent == nil {
			count++
		}
		if below.First == nil {
			depth = max(depth, below.Depth())
		}
	}
	return ld.withinLimits(count, depth-n.Depth()+parent.Depth()+1)
}

func (ld *Loader) withinLimits(count, depth int) error {
	switch limits := ld.config.Limits; {
	case count > limits.Objects:
		return fmt.Errorf("the level would have more than the limit of %d objects", limits.Objects)
	case depth >= limits.Depth:
		return fmt.Errorf("the level would nest deeper than the limit of %d", limits.Depth)
	}
	return nil
}
