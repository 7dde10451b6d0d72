package replica

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Update encodes what has changed since a version. It returns the version to give
// next time, and no bytes if there is nothing to send.
func (g *Log) Update(l delta.Level, as Role, since Version) ([]byte, Version, error) {
	if as == Server && !g.serving {
		g.serving = true
		g.restart()
	}
	u := outgoing{log: g, tree: l.Tree, deltas: delta.NewBuilder(l), as: as, since: since}
	if as == Server && (since < g.floor || since > g.now) {
		u.since = 0
		u.addAll()
	} else {
		u.addRecent()
	}
	g.sent = g.now
	root := u.deltas.Root()
	if len(root.Children)+len(root.Changes) == 0 && (as == Client || u.since > 0) {
		// A server's client expects to go on from the last update that it got.
		return nil, since, nil
	}
	text, err := u.deltas.Encode(updateFormat,
		source.Value{Name: "from", Text: string(as)},
		source.Value{Name: "source", Text: g.self()},
		source.Value{Name: "since", Text: strconv.FormatUint(uint64(u.since), 10)},
		source.Value{Name: "until", Text: strconv.FormatUint(uint64(g.now), 10)})
	if err != nil {
		return nil, since, err
	}
	return []byte(text), g.now, nil
}

// outgoing is an update that is being made.
type outgoing struct {
	log    *Log
	tree   *tree.Tree
	deltas *delta.Builder
	as     Role
	since  Version
}

// deltaOf returns a node's delta, with ids for it and its ancestors that were spawned.
func (u *outgoing) deltaOf(n *tree.Node) *delta.Delta {
	for above := n; above != nil; above = above.Parent {
		if !above.Is(store.Spawned) {
			continue
		}
		if !u.log.hasID(above) {
			u.log.giveID(above.Rec, u.log.lastID+1)
		}
		u.deltas.Of(above).ID = u.log.object(above.Rec).id
	}
	return u.deltas.Of(n)
}

// addSpawn adds a spawned object, and its prefab's objects, with all their values.
func (u *outgoing) addSpawn(top *tree.Node) {
	u.deltaOf(top).Spawn = true
	for n := range top.Walk(store.Mark(tree.Current) | store.Spawned) {
		u.addPlayed(n, func(n *tree.Node, slot store.Slot) bool { return delta.IsSaved(n, slot) || isReplicated(n, slot) })
		if n == top || u.tree.Traveller(n) != nil {
			u.deltaOf(n).NoteOrigin(u.tree, n)
		}
	}
}

func (u *outgoing) addPlayed(n *tree.Node, wanted func(*tree.Node, store.Slot) bool) {
	if changes := delta.Played(u.tree, n, wanted); len(changes) > 0 {
		u.deltaOf(n).Changes = changes
	}
}

// addAll adds all that differs from the blueprint.
func (u *outgoing) addAll() {
	for _, n := range u.tree.PlayedWith() {
		switch {
		case n.Is(store.Spawned):
			u.addSpawn(n)
		case tree.RemovedInPlay(n):
			u.deltaOf(n).Removed = true
		case !tree.FromPlay(n):
			u.addPlayed(n, isReplicated)
		}
	}
}

// recent is an object that has changed since the version of an update.
type recent struct {
	node *tree.Node
	*object
	latest Version
}

func (u *outgoing) recentObjects() []recent {
	var list []recent
	for r, o := range u.log.objects {
		latest := max(o.spawned, o.removed)
		for _, s := range o.changed {
			latest = max(latest, s.at)
		}
		n := r.Node()
		if latest <= u.since || n == nil || n.Is(store.Deleted) || n.Parent != nil && !tree.Current.Has(n.Parent) {
			continue
		}
		if u.as == Server || u.log.isShared(n) {
			list = append(list, recent{n, o, latest})
		}
	}
	// Spawns keep their order, and so a parent comes before its child.
	slices.SortFunc(list, func(a, b recent) int {
		return cmp.Or(cmp.Compare(a.spawned, b.spawned), cmp.Compare(a.latest, b.latest))
	})
	return list
}

// addRecent adds what has changed since the update's version.
func (u *outgoing) addRecent() {
	for _, r := range u.recentObjects() {
		switch n := r.node; {
		case n.Is(store.Removed) && u.as == Server && !n.Is(store.Spawned):
			u.deltaOf(n).Removed = true
		case n.Is(store.Removed):
		case r.spawned > u.since && u.as == Server:
			u.addSpawn(n)
		default:
			u.addValues(n, r.object)
		}
	}
	root := u.deltas.Root()
	for _, g := range u.log.graves {
		if g.at > u.since && u.as == Server {
			root.Children = append(root.Children, &delta.Delta{ID: g.id, Removed: true})
		}
	}
}

func (u *outgoing) addValues(n *tree.Node, o *object) {
	t, authors := n.Rec.Table(), map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(o.changed)) {
		slot, known := t.Lookup(name)
		owner, change := prefab.Authority(n, slot), o.changed[name]
		if !known || change.at <= u.since || owner == 0 {
			continue
		}
		if u.as == Client && (owner != classdef.ClientAuthority || !mayBeSent(n.Rec, name)) {
			continue
		}
		d := u.deltaOf(n)
		d.Changes = append(d.Changes, store.Named{Name: name, Override: n.Rec.Own(slot)})
		if owner == classdef.ClientAuthority {
			authors[change.author] = true
			d.Author = change.author
			if len(authors) > 1 {
				d.Author = ""
			}
		}
	}
}

// mayBeSent warns of a client's value for which the server would refuse the whole update.
func mayBeSent(r *store.Record, name string) bool {
	check := func() error {
		slot, _ := r.Table().Lookup(name)
		if own := r.Own(slot); own.State == store.Present {
			if err := checkClientsValue(r, slot, own.Text); err != nil {
				return fmt.Errorf("%w, and is not sent", r.Blame(name, err))
			}
		}
		return nil
	}
	err := check()
	if err != nil {
		r.Warn(store.Warning{Property: name, Cause: "unsent", Severity: diag.Warning, Code: diag.BadValue, Err: err, Recheck: check})
	}
	return err == nil
}

// checkClientsValue returns why a text doesn't fit its declaration, or those that a parameter sets.
func checkClientsValue(r *store.Record, slot store.Slot, text string) error {
	t := r.Table()
	if err := t.Property(slot).Check(text); err != nil || r.Node() == nil || !prefab.HasParameter(r.Node(), t.Name(slot)) {
		return err
	}
	return t.Host.Vet(r, slot, text)
}
