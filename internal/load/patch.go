package load

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// patching is the part of a [builder] that reads an overlay's <patch>. It takes the objects of the
// level or prefab for an instance's.
type patching struct {
	root *tree.Node
	// ofLevel is false for the patch of a prefab, which is as if the prefab's file had been edited.
	ofLevel bool
	// before has the values of each object that the patch is aimed at, and added those that it brings.
	before map[*tree.Node]*store.Record
	added  map[*tree.Node]bool
	// removed has those that it is the first to remove.
	removed []*tree.Node
}

// patchedValue is an override in the level that a patch has given.
type patchedValue struct {
	node *tree.Node
	slot store.Slot
}

// patchSource is where a patched value comes from, and what it is.
type patchSource struct {
	place fileset.Place
	given store.Override
}

// applyPatches reads the overlays' patches for the file that a builder has read. It returns the
// objects that they remove.
func (b *builder) applyPatches(root *tree.Node) (removed []*tree.Node, err error) {
	ld := b.loader
	for _, path := range ld.files.Patches(b.file) {
		f, err := ld.readDocument(path, ld.files.ReadOwn)
		if err != nil {
			return nil, err
		}
		patch := ld.newBuilder(f, prefab.Aimed{})
		patch.patch = &patching{root: root, ofLevel: b.isLevel, before: map[*tree.Node]*store.Record{}, added: map[*tree.Node]bool{}}
		patch.count = b.count
		if _, err := source.Drain(f.Document(), ld.config.Limits.Depth, nil); err != nil {
			return nil, err
		}
		if _, err := patch.run(); err != nil {
			return nil, err
		}
		if measured := ld.prefabs.byPath[f.Path]; measured != nil {
			ld.prefabs.unproven = append(ld.prefabs.unproven, measured)
		}
		patch.finishPatch()
		b.count = patch.count
		b.named.Join(patch.named)
		removed = append(removed, patch.patch.removed...)
	}
	return removed, nil
}

// patchRoot reads the <patch> tag, whose attributes are for the root.
func (b *builder) patchRoot() frame {
	root := b.patch.root
	targets := prefab.TargetsBelow(root, b.loader.tree.UnpatchedChildren)
	if b.patch.ofLevel {
		b.directive(frame{node: root}, prefab.Properties)
	}
	return frame{root, prefab.Instance, targets}
}

// beforePatch precedes each directive's change to an object.
func (b *builder) beforePatch(n *tree.Node, role prefab.Role) {
	p := b.patch
	if p == nil || p.isNew(n) {
		return
	}
	if p.before[n] == nil {
		p.before[n] = n.Rec.Copy()
	}
	if role == prefab.Remove && !n.Is(store.Deleted) {
		p.removed = append(p.removed, n)
	}
	if role == prefab.Properties {
		b.checkPatchedNames(n)
	}
}

func (p *patching) isNew(n *tree.Node) bool {
	for ; n != nil; n = n.Parent {
		if p.added[n] {
			return true
		}
	}
	return false
}

// checkPatchedNames reports a near miss on an object that takes any name, which no other check would.
func (b *builder) checkPatchedNames(n *tree.Node) {
	t := n.Rec.Table()
	if !t.Open || n.Is(store.Instance) {
		return
	}
	var known []string
	for slot := range n.Rec.Slots() {
		known = append(known, t.Name(slot))
	}
	for _, a := range b.tag.Attrs {
		slot, used := t.Lookup(a.Name)
		if used && (t.Declares(slot) || slices.Contains(known, t.Name(slot))) || b.classes.builtinProperties[a.Name] {
			continue
		}
		if hint := diag.DidYouMean(a.Name, slices.Values(known)); hint != "" {
			b.complain(a.At, diag.UnknownProperty, "this %s has no property %s%s", diag.Printable(n.Class()), report.Quote(a.Name), hint)
		}
	}
}

// finishPatch parts what the patch has said from what the game's file does.
func (b *builder) finishPatch() {
	p, ld := b.patch, b.loader
	if !p.ofLevel {
		ld.parameters.passer.Rank(b.file)
		for child := range p.root.Children(0) {
			b.settle(child)
		}
		b.aimParameters(p.root)
		return
	}
	for n := range p.added {
		if !p.isNew(n.Parent) {
			b.settle(n)
			ld.tree.NotePatchAdded(n)
		}
	}
	for _, n := range p.removed {
		ld.tree.NotePatchRemoved(n)
	}
	for _, n := range slices.SortedFunc(maps.Keys(p.before), func(x, y *tree.Node) int { return x.Start() - y.Start() }) {
		b.notePatchedValues(n, p.before[n])
	}
}

func (b *builder) notePatchedValues(n *tree.Node, before *store.Record) {
	aimed := b.aimed.At(n)
	place := fileset.Place{File: b.file, Tags: slices.Concat(aimed.Overrides, aimed.Properties)}
	values := fileset.Place{File: b.file, Tags: aimed.Properties}
	for slot, o := range n.Rec.Copy().Overrides() {
		a, given := values.Find(n.Rec.Table(), slot)
		switch {
		case prefab.NamesPrefab(n, slot) && o != before.Own(slot):
			n.Rec.Put(slot, before.Own(slot))
			b.complain(max(a.At, place.Tags[0]), diag.Unused, "a patch can't change an instance's file; remove the instance, and add another")
		case given:
			b.loader.notePatched(n, slot, before.Own(slot), values)
		case o != before.Own(slot):
			b.loader.notePatched(n, slot, before.Own(slot), place)
		}
	}
}

// hiddenPlace is that of a layer with a value that a patch hides, which is kept to be explained.
type hiddenPlace struct{ fileset.Place }

func (ld *Loader) notePatched(n *tree.Node, slot store.Slot, hidden store.Override, place fileset.Place) {
	key := patchedValue{n, slot}
	if hidden.State == store.Present && slot != store.NameSlot {
		was := ld.PlaceOf(n)
		if earlier, twice := ld.patched[key]; twice {
			was = earlier.place
		}
		layer := &store.Layer{Source: store.FromObject, Incidental: true, Below: n.Rec.Shape().Base, Place: hiddenPlace{was}}
		layer.Put(slot, hidden)
		n.Rec.Rebase(layer)
	}
	ld.tree.NotePatched(n, slot, hidden)
	ld.tree.Unpatched(n, n.Rec) // makes a shape that concurrent readers would otherwise have to
	ld.patched[key] = patchSource{place, n.Rec.Own(slot)}
}

// keepPlaces respells the references by place that a patch's removals would lead to other objects.
func (ld *Loader) keepPlaces(removed []*tree.Node) {
	if len(removed) == 0 {
		return
	}
	mark := func(deleted bool) {
		for _, n := range removed {
			ld.tree.Mark(n, store.Deleted, deleted)
		}
	}
	mark(false)
	var aims []refs.Aim
	slots := refs.Slots{}
	for n := range tree.Current.Walk(ld.tree.Root()) {
		for _, slot := range slots.Of(n.Rec.Table()) {
			ref := refs.Ref{From: n, Slot: slot, State: tree.Current}
			if text, found := ld.refs.Follow(ref); len(found) == 1 && strings.Contains(text, "[") {
				aims = append(aims, refs.Aim{Ref: ref, Target: found[0], NamesakeWillDo: true})
			}
		}
	}
	mark(true)
	for _, aim := range aims {
		if text, needed := ld.refs.Respell(aim); needed {
			ld.tree.NotePatched(aim.From, aim.Slot, aim.From.Rec.Own(aim.Slot))
			aim.From.Rec.Put(aim.Slot, store.Given(text))
		}
	}
}

// PatchOf returns the place of an object's override, if that is as a patch has given it.
func (ld *Loader) PatchOf(r *store.Record, slot store.Slot) (diag.Position, bool) {
	from, patched := ld.patched[patchedValue{r.Node(), slot}]
	if !patched || r.Own(slot) != from.given {
		return diag.Position{}, false
	}
	return from.place.Locate(r.Table(), slot), true
}

// VetEdit refuses to edit an object that a patch has added. With a property it also refuses a
// value that a patch gives. The level's file could keep neither.
func (ld *Loader) VetEdit(n *tree.Node, property string) error {
	if tree.FromPlay(n) {
		return nil
	}
	if ld.tree.FromPatch(n) {
		return fmt.Errorf("an overlay adds this %s; change it at %v", diag.Printable(n.Class()), ld.ElementOf(n).Start())
	}
	if slot, known := n.Rec.Table().Lookup(property); known && ld.tree.IsPatched(n, slot) {
		pos := ld.patched[patchedValue{n, slot}].place.Locate(n.Rec.Table(), slot)
		if pos.File == "" {
			return n.Rec.Blame(property, errors.New("this value rests on an overlay; load the level without overlays to change it"))
		}
		return n.Rec.Blame(property, fmt.Errorf("an overlay gives this value; change it at %v, or load the level without overlays", pos))
	}
	return nil
}

// OverlayOf returns the name of the overlay that has a place, or "".
func (ld *Loader) OverlayOf(pos diag.Position) string {
	files := ld.config.Files.FS
	if overlay := files.OverlayOf(files.Clean(pos.File)); overlay != "" && pos.File != "" {
		return files.Display(overlay)
	}
	return ""
}

// VetPush refuses to push a value from an overlay into one of the game's own files.
func (ld *Loader) VetPush(n *tree.Node, property string, into *fileset.File) error {
	if pos := n.Rec.Where(property); ld.OverlayOf(pos) != "" && ld.config.Files.FS.OverlayOf(into.Stored) == "" {
		return n.Rec.Blame(property, fmt.Errorf("its value is from the overlay's %s, and can't be pushed into the game's %s", diag.Printable(pos.File), diag.Printable(into.Name)))
	}
	return nil
}
