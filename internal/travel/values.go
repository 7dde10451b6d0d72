package travel

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// copyValues gives a stand-in an object's overrides. Unless the same prefab has brought it, it
// also gets what the object had from a prefab or from its format, which stay behind.
func (p *Plan) copyValues(n, standIn *tree.Node) {
	r := n.Rec
	put := func(slot store.Slot, o store.Override) {
		o.Text = strings.Clone(o.Text) // or it would keep the old level's file in memory
		standIn.Rec.Put(standIn.Rec.Table().Intern(r.Table().Name(slot)), o)
	}
	if standIn.Is(store.Inner) {
		for slot, o := range r.Overrides() {
			put(slot, o)
		}
		return
	}
	hasID := p.idOf(n) != ""
	for slot := range r.Slots() {
		text, has := r.Stored(slot)
		isItsOwn := r.Own(slot).State == store.Present || r.Layer(slot) != nil
		isID := hasID && slices.Contains(idProperties, r.Table().Name(slot))
		if has && isItsOwn && !isID {
			put(slot, store.Given(text))
		}
	}
}

// idProperties are where formats show an element's id. In another file it would mean another object.
var idProperties = []string{"id", "iid"}

func (p *Plan) idOf(n *tree.Node) string {
	place := p.from.Loader.ElementOf(n)
	if place.File == nil {
		return ""
	}
	return place.File.Document().Reader().ID(place.Tags[0])
}

// fixedValues returns the values that files gave an object, and that a save game would leave out.
func (p *Plan) fixedValues(n *tree.Node) []store.Named {
	var fixed []store.Named
	r := p.from.Loader.Tree().BeforePlay(n)
	for slot := range r.Slots() {
		staysBehind := r.Own(slot).State == store.Present || r.Layer(slot) != nil && !p.standIns[n].Is(store.Inner)
		if text, has := r.Stored(slot); has && staysBehind && !r.Table().Saved(slot) {
			fixed = append(fixed, store.Named{Name: r.Table().Name(slot), Override: store.Given(strings.Clone(text))})
		}
	}
	return fixed
}

// expand brings an instance's prefab into its stand-in, by a path that is right for the new level.
// If that level can't reach the prefab, or has another version of it, the stand-in loses its file.
// The prefab's objects then travel as plain children.
func (p *Plan) expand(n, standIn *tree.Node) {
	if !n.Is(store.Instance) {
		return
	}
	standIn.Mark(store.Instance, true)
	slot := standIn.Rec.Table().Intern(prefab.FileAttr)
	for _, path := range p.pathsTo(n) {
		standIn.Rec.Put(slot, store.Given(path))
		if p.to.Loader.ExpandSpawn(standIn) == nil && hasSamePrefab(n, standIn) {
			return
		}
		for standIn.First != nil {
			standIn.First.Unlink()
		}
	}
	standIn.Rec.Put(slot, store.Override{})
}

// pathsTo returns the paths by which the new level may know an instance's prefab: as it was
// written, which may be through a mount, and from the new level's folder.
func (p *Plan) pathsTo(instance *tree.Node) []string {
	written := instance.Rec.OwnText(prefab.FileAttr)
	if written == "" {
		return nil
	}
	paths := []string{written}
	if path, err := p.from.Loader.Files().Resolve(p.from.Loader.Main(), written); err == nil {
		if relative, err := filepath.Rel(filepath.Dir(p.to.Loader.Main().Path), path); err == nil {
			paths = append(paths, filepath.ToSlash(relative))
		}
	}
	return paths
}

// hasSamePrefab reports whether the same elements of the same files have brought the objects below two nodes.
func hasSamePrefab(n, standIn *tree.Node) bool {
	other := standIn.First
	for child := range n.Children(0) {
		if !child.Is(store.Inner) {
			continue
		}
		if other == nil || !isSameElement(child, other) || !hasSamePrefab(child, other) {
			return false
		}
		other = other.Next
	}
	return other == nil
}

func isSameElement(a, b *tree.Node) bool {
	x, y := fileset.LowestPlace(a.Rec.Shape()), fileset.LowestPlace(b.Rec.Shape())
	return x.File.Path == y.File.Path && x.File.Loaded() == y.File.Loaded() && a.Class() == b.Class()
}
