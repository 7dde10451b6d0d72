// Package replica keeps the copies of a level on a server and its clients in step. A change goes
// from one copy to another in four stages:
//
//  1. The [Log] learns of it from the tree (log.go), or by comparing the game's bound variables
//     with their last values (watch.go). It records the version at which the change happened
//     (object.go).
//  2. An update collects the changes since a given version (outgoing.go), for the objects that are
//     relevant to its client (view.go).
//  3. The other copy checks the update, including whether the sender may change those properties
//     (incoming.go), and applies it (apply.go).
//  4. That copy acknowledges the version, so that later updates leave the change out. The server's
//     side of this is in peer.go, and the client's in upstream.go.
package replica

import (
	"crypto/rand"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/internal/wire"
)

// Role is "client" or "server".
type Role string

// The roles.
const (
	Client Role = "client"
	Server Role = "server"
)

// Version is a point in the history of one copy of a level. Zero is the start.
type Version uint64

// Level is one copy of a level, as replication sees it.
type Level struct {
	delta.Level
	Pins *refs.Pins
	// Binary is true if updates are written in the binary form.
	Binary bool
	// HasListeners is true if the game wants to hear of each change, and only once.
	HasListeners bool
	// SyncAll turns all that the game has assigned to bound variables into overrides.
	SyncAll func()
	// Respell brings the texts of pinned references up to date.
	Respell func()
	// BlueprintOf returns one of the level's files with its edits.
	BlueprintOf func(*fileset.File) source.Revision
	// Publish ends a batch, and runs the hooks and listeners of what it has changed.
	Publish func(*tree.Batch, store.Cause)
}

// Log is what one copy of a level knows about replication. It goes by records and by
// names, and so outlasts a reload. The zero value is ready for use.
type Log struct {
	// source names this copy to the others.
	source string
	// serving is true once this copy has made an update as the server. Only then is
	// structure followed.
	serving bool
	now     Version
	// floor is the oldest version that a server's partial update can start from.
	floor Version
	// spawnedAt is when a server last spawned an object.
	spawnedAt Version
	// reshapedAt is when a server's templates or prefabs last changed, and perhaps their files.
	reshapedAt Version
	// respelled is false if the tree has changed since [Level.Respell] was called.
	respelled bool

	objects
	watch watch
	// graves are the spawned objects that were removed since floor, the earliest first.
	graves []grave
	// applying is the update that is being applied, if any.
	applying *incoming
	upstream upstream

	// These are caches.
	numbering *numbering
	outline   outline
	digests   map[*fileset.File]fileDigests
	rows      wire.Rows
	writes    []write
}

type grave struct {
	id int
	at Version
	seat
}

// mostGraves bounds the memory of a long game. A client that is further behind gets
// a whole update.
const mostGraves = 1 << 14

const replicated = classdef.ServerAuthority | classdef.ClientAuthority

func isReplicated(n *tree.Node, slot store.Slot) bool { return prefab.Authority(n, slot) != 0 }

// Observe records a change to the level's tree.
func (g *Log) Observe(e tree.Event) {
	g.respelled = false
	g.followVariables(e)
	switch e.Kind {
	case tree.Stored:
		g.stored(e.Node, e.Slot)
	case tree.Spawned:
		if g.serving {
			o := g.object(e.Node.Rec)
			o.spawned = g.touch(o)
			g.spawnedAt = o.spawned
		}
	case tree.RemovedOrReturned:
		if g.serving && e.Node.Is(store.Removed) {
			g.removed(e.Node)
		} else if g.serving {
			g.restart() // only a whole update brings an object back
		}
	case tree.Restructured:
		g.restart()
	case tree.Reshaped:
		g.reshapedAt = g.tick()
	case tree.Rewound:
		g.restart()
		g.upstream.applied, g.upstream.rewoundAt = 0, g.now
		for _, o := range g.byRecord {
			o.forgetChanges()
		}
	case tree.Released:
		g.forget(e.Node.Rec)
	case tree.Replaced:
		g.replace(e.Former, e.Node.Rec)
	default:
	}
}

func (g *Log) tick() Version {
	g.now++
	return g.now
}

// touch returns a fresh version, at which an object has changed.
func (g *Log) touch(o *object) Version {
	g.makeNewest(o, g.tick())
	return g.now
}

// serve precedes each update of a server.
func (g *Log) serve() {
	if !g.serving {
		g.serving, g.watch.isComplete = true, false
		g.restart()
	}
}

// restart makes a server's next update a whole one.
func (g *Log) restart() {
	g.floor = g.tick()
	g.graves = nil
}

func (g *Log) stored(n *tree.Node, slot store.Slot) {
	owner := prefab.Authority(n, slot)
	if owner == 0 || owner == classdef.ServerAuthority && !g.serving {
		return
	}
	o := g.object(n.Rec)
	s := o.stamp(n.Rec.Table().Name(slot))
	*s = stamp{name: s.name}
	switch in := g.applying; {
	case in == nil:
		s.at = g.touch(o)
	case in.from == Client: // what came from the server is not sent back
		s.at, s.author = g.touch(o), in.source
	}
}

func (g *Log) removed(n *tree.Node) {
	o := g.object(n.Rec)
	g.touch(o)
	if o.id == 0 || !n.Is(store.Spawned) {
		return
	}
	g.graves = append(g.graves, grave{o.id, g.now, o.seat})
	if len(g.graves) > mostGraves {
		g.floor = g.graves[mostGraves/2].at
		g.graves = slices.Clone(g.graves[mostGraves/2:])
	}
}

// gravesSince returns those that were added after a version.
func (g *Log) gravesSince(since Version) []grave {
	first := len(g.graves)
	for first > 0 && g.graves[first-1].at > since {
		first--
	}
	return g.graves[first:]
}

func (g *Log) self() string {
	if g.source == "" {
		g.source = rand.Text()[:10]
	}
	return g.source
}
