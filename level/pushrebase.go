package level

import (
	"cmp"

	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/history"
	"github.com/propbag/propbag/internal/store"
)

// pushRebasing takes the pushes of the undo history through a reload.
type pushRebasing struct {
	level    *Level
	fresh    *scene
	partners map[*node]*node
	// rewrites is true if the reload follows a [rewriteStep], which can be taken back.
	rewrites bool
	// layers has the fresh layer of each old one, once a push has needed it.
	layers map[*store.Layer]tableLayer
}

type tableLayer struct {
	table *store.Table
	layer *store.Layer
}

// rebase returns a push into the fresh scene's file, or nil if its template or prefab is gone.
func (r *pushRebasing) rebase(step history.Step, done bool) history.Step {
	old, isPush := step.(*pushStep)
	if !isPush {
		return step // a rewrite goes by paths and bytes alone
	}
	p := &pushStep{
		label: old.label, loader: r.fresh.loader, object: r.partners[old.object], template: old.template,
		push: old.push, override: old.override, reversed: done,
	}
	if done != old.reversed { // the push is in force, and so in the file that was read
		p.push, p.override = old.replaced, old.before
	}
	place, found := r.aim(p, old)
	switch {
	case !found && old.template != "" && (r.rewrites || old.file == nil):
		return p // without a file, until undo or redo brings its template back
	case !found:
		return nil
	case p.push.Rewritten != "":
		p.file = r.fresh.loader.Files().Get(old.file.Path)
		text, err := r.level.mergeText(p.file, cmp.Or(old.file.Rewritten(), old.file.Text), p.push.Rewritten)
		if err != nil {
			return nil
		}
		p.push.Rewritten = text
	default:
		deletes := p.push.Deletes
		p.file, p.push = place.File, place.PushOf(p.table, p.slot, p.push.Text)
		p.push.Deletes = deletes
	}
	return p
}

// aim gives a push the fresh layer and slot of an old one, and returns the tags that have those.
func (r *pushRebasing) aim(p, old *pushStep) (place fileset.Place, found bool) {
	// A table of its own, since the old one would keep the whole of the old load alive.
	p.table = store.NewTable(old.table.Class, true, nil, "")
	if again := r.freshLayers()[old.layer]; again.layer != nil {
		p.table, p.layer = again.table, again.layer
		place, found = again.layer.Place.(fileset.Place)
	}
	switch {
	case old.push.Rewritten != "": // the file changes even if no object has this layer any more
		found = r.fresh.loader.Files().Get(old.file.Path) != nil
	case old.layer == nil:
		var err error
		place, err = r.fresh.loader.TemplatePlace(old.template)
		found = err == nil && pushable(place.File) == nil
	}
	p.slot = p.table.Intern(old.table.Name(old.slot))
	return place, found
}

// freshLayers pairs the layers that one file gives one object before and after the reload.
func (r *pushRebasing) freshLayers() map[*store.Layer]tableLayer {
	if r.layers != nil {
		return r.layers
	}
	r.layers = map[*store.Layer]tableLayer{}
	for n := range r.level.tree.Root().Walk(0) {
		partner := r.partners[n]
		for old := n.Rec.Shape().Base; old != nil && partner != nil; old = old.Below {
			for again := partner.Rec.Shape().Base; again != nil && r.layers[old].layer == nil; again = again.Below {
				if again.Source == old.Source && again.Label == old.Label {
					r.layers[old] = tableLayer{partner.Rec.Table(), again}
				}
			}
		}
	}
	return r.layers
}
