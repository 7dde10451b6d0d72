package replica

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/internal/wire"
)

// Update encodes what has changed since a version. It returns the version to give
// next time, and no bytes if there is nothing to send.
func (g *Log) Update(l *Level, as Role, since Version) ([]byte, Version, error) {
	if as == Server {
		g.serve()
	}
	g.catchUp(l)
	u := outgoing{log: g, level: l, as: as, since: since}
	if as == Server && !g.canGoOnFrom(since) {
		u.since = 0
	}
	u.syncNeeded()
	g.examineDoubted(l)
	content := u.build()
	g.upstream.sent = g.now
	if content.isEmpty() {
		// A server's client expects to go on from the last update that it got.
		return nil, since, nil
	}
	update, err := g.encode(l, header{from: as, since: u.since}, content)
	if err != nil {
		return nil, since, err
	}
	return update, g.now, nil
}

// catchUp stamps the changes that the tree has not told of.
func (g *Log) catchUp(l *Level) {
	g.poll(l) // first, since an assignment ends a pin
	if !g.respelled {
		l.Respell()
		g.respelled = true
	}
}

func (g *Log) canGoOnFrom(since Version) bool { return since >= g.floor && since <= g.now }

// outgoing is an update that is being made.
type outgoing struct {
	log   *Log
	level *Level
	as    Role
	since Version
	// isAcknowledged is true between a [Peer] and its client.
	isAcknowledged bool
	// view is nil if all objects are relevant.
	view *view
	content
	numbering *numbering
	// cells is room for a row.
	cells []wire.Cell
}

func (u *outgoing) isWhole() bool { return u.as == Server && u.since == 0 }

// syncNeeded stores what the game has assigned in the objects that are to be sent whole. That
// runs listeners, and so must be over before the update is built.
func (u *outgoing) syncNeeded() {
	var nodes []*tree.Node
	switch {
	case u.isWhole():
		u.level.SyncAll()
	case u.view != nil:
		nodes = u.view.arrivals
	case u.as == Server && u.log.spawnedAt > u.since:
		for o := range u.log.changedSince(u.since) {
			if u.isNew(o) && o.record.Node() != nil {
				nodes = slices.AppendSeq(nodes, o.record.Node().Walk(store.Spawned))
			}
		}
	}
	for _, n := range nodes {
		_ = n.Rec.Sync() // a value that has no text is left out, and has been warned of
	}
}

func (u *outgoing) build() content {
	u.log.rows.Reset()
	if u.level.Binary {
		u.numbering = u.log.numberingOf(u.level)
	}
	if u.isWhole() {
		u.addAll()
	} else {
		u.addRecent()
	}
	if u.view != nil {
		u.addDepartures()
	}
	if u.deltas != nil {
		u.deltas.OrderSpawns()
	}
	if u.isWhole() || u.as == Server && u.log.reshapedAt > u.since {
		u.files = u.log.allFiles(u.level)
	}
	u.rows = bytes.Clone(u.log.rows.Bytes())
	return u.content
}

func (u *outgoing) builder() *delta.Builder {
	if u.deltas == nil {
		u.deltas = delta.NewBuilder(u.level.Level)
		if u.numbering != nil {
			u.deltas.Numbers = u.numbering.numbers
		}
	}
	return u.deltas
}

// deltaOf returns a node's delta, with ids for it and its ancestors that were spawned.
func (u *outgoing) deltaOf(n *tree.Node) *delta.Delta {
	for above := n; above != nil; above = above.Parent {
		if above.Is(store.Spawned) {
			u.builder().Of(above).ID = u.log.idOf(above)
		}
	}
	return u.builder().Of(n)
}

// sees reports whether a current object is relevant to the update's receiver.
func (u *outgoing) sees(n *tree.Node) bool {
	return u.view == nil || u.view.shows(u.log.byRecord[n.Rec])
}

// addAll adds all that differs from the blueprint.
func (u *outgoing) addAll() {
	for _, n := range u.level.Tree.PlayedWith() {
		switch {
		case !n.Is(store.Spawned) && tree.RemovedInPlay(n):
			if u.sees(n.Parent) {
				u.deltaOf(n).Removed = true
			}
		case !u.sees(n):
		case n.Is(store.Spawned):
			u.addSpawn(n)
		case !tree.FromPlay(n):
			u.addPlayed(n, isReplicated)
		}
	}
}

// addRecent adds what has changed since the update's version.
func (u *outgoing) addRecent() {
	if u.view != nil {
		u.addArrivals()
	}
	var unpacked []*object
	for o := range u.log.changedSince(u.since) {
		if u.isDue(o) && !u.addRow(o) {
			unpacked = append(unpacked, o)
		}
	}
	// Spawns keep their order, and so a parent comes before its child.
	slices.SortFunc(unpacked, func(a, b *object) int {
		return cmp.Or(cmp.Compare(a.spawned, b.spawned), cmp.Compare(a.latest, b.latest))
	})
	for _, o := range unpacked {
		switch n := o.record.Node(); {
		case n.Is(store.Removed):
			u.deltaOf(n).Removed = true
		case u.isNew(o):
			u.addSpawn(n)
		default:
			u.addTexts(n, o)
		}
	}
	if u.view != nil {
		u.addTurnedReferences()
	}
	for _, g := range u.log.gravesSince(u.since) {
		if u.as == Server && (u.view == nil || !u.view.hadHidden(g.seat, u.since)) {
			u.addGrave(g.id)
		}
	}
}

// isDue reports whether the receiver must hear of an object that has changed.
func (u *outgoing) isDue(o *object) bool {
	if o.isCurrent && u.as == Server { // which spares a tick its visits to the tree
		return u.view == nil || u.view.hasShown(o, u.since)
	}
	switch n := o.record.Node(); {
	case n == nil || n.Is(store.Deleted) || n.Parent != nil && !tree.Current.Has(n.Parent):
		return false
	case n.Is(store.Removed):
		return u.as == Server && !n.Is(store.Spawned) && u.sees(n.Parent)
	case u.view != nil:
		return u.view.hasShown(o, u.since) // or else it has been added as an arrival
	default:
		return u.as == Server || u.log.isShared(n)
	}
}

func (u *outgoing) isNew(o *object) bool { return u.as == Server && o.spawned > u.since }

func (u *outgoing) addGrave(id int) {
	root := u.builder().Root()
	root.Children = append(root.Children, &delta.Delta{ID: id, Removed: true})
}
