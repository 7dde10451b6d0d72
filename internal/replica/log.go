// Package replica keeps copies of a level in step. It remembers when replicated things
// last changed, makes updates from that, and applies those that come in under the
// rules of authority.
package replica

import (
	"crypto/rand"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

var updateFormat = delta.Format{Tag: "update", Name: "update", Version: 1}

// Role is "client" or "server".
type Role string

// The roles.
const (
	Client Role = "client"
	Server Role = "server"
)

// Version is a point in the history of one copy of a level. Zero is the start.
type Version uint64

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
	floor   Version
	objects map[*store.Record]*object
	// graves are the spawned objects that were removed since floor.
	graves []grave
	byID   map[int]*store.Record
	lastID int

	// A client knows its server, and the newest versions that it has applied and sent.
	server        string
	applied, sent Version
	// applying is the update that is being applied, if any.
	applying *incoming
}

// object is when one object last changed.
type object struct {
	changed          map[string]stamp
	spawned, removed Version
	// id names a spawned object to other copies of the level.
	id int
}

type stamp struct {
	at     Version
	author string // the client that made the change, if one did
}

type grave struct {
	id int
	at Version
}

// mostGraves bounds the memory of a long game. A client that is further behind gets
// a whole update.
const mostGraves = 1 << 14

func isReplicated(n *tree.Node, slot store.Slot) bool { return prefab.Authority(n, slot) != 0 }

// Observe records a change to the level's tree.
func (g *Log) Observe(e tree.Event) {
	switch e.Kind {
	case tree.Stored:
		g.stored(e.Node, e.Slot)
	case tree.Spawned:
		if g.serving {
			g.object(e.Node.Rec).spawned = g.tick()
		}
	case tree.RemovedOrReturned:
		if g.serving && e.Node.Is(store.Removed) {
			g.removed(e.Node)
		} else if g.serving {
			g.restart() // only a whole update brings an object back
		}
	case tree.Restructured:
		g.restart()
	case tree.Rewound:
		g.restart()
		g.applied = 0
		for _, o := range g.objects {
			clear(o.changed)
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

// restart makes a server's next update a whole one.
func (g *Log) restart() {
	g.floor = g.tick()
	g.graves = nil
}

func (g *Log) stored(n *tree.Node, slot store.Slot) {
	r := n.Rec
	owner, name := prefab.Authority(n, slot), r.Table().Name(slot)
	switch in := g.applying; {
	case owner == 0, owner == classdef.ServerAuthority && !g.serving:
	case in == nil:
		g.object(r).changed[name] = stamp{at: g.tick()}
	case in.from == Server:
		delete(g.object(r).changed, name) // what came from the server is not sent back
	default:
		g.object(r).changed[name] = stamp{g.tick(), in.source}
	}
}

func (g *Log) removed(n *tree.Node) {
	o := g.object(n.Rec)
	o.removed = g.tick()
	if o.id == 0 || !n.Is(store.Spawned) {
		return
	}
	g.graves = append(g.graves, grave{o.id, g.now})
	if len(g.graves) > mostGraves {
		g.floor = g.graves[mostGraves/2].at
		g.graves = slices.Clone(g.graves[mostGraves/2:])
	}
}

func (g *Log) forget(r *store.Record) {
	if o := g.objects[r]; o != nil && g.byID[o.id] == r {
		delete(g.byID, o.id)
	}
	delete(g.objects, r)
}

// replace hands on what is known of a record that has gone to another level.
func (g *Log) replace(former, r *store.Record) {
	o := g.objects[former]
	if o == nil {
		return
	}
	delete(g.objects, former)
	g.objects[r] = o
	if g.byID[o.id] == former {
		g.byID[o.id] = r
	}
}

func (g *Log) self() string {
	if g.source == "" {
		g.source = rand.Text()[:10]
	}
	return g.source
}

// object returns a record's entry, which it adds if need be.
func (g *Log) object(r *store.Record) *object {
	if g.objects == nil {
		g.objects, g.byID = map[*store.Record]*object{}, map[int]*store.Record{}
	}
	if g.objects[r] == nil {
		g.objects[r] = &object{changed: map[string]stamp{}}
	}
	return g.objects[r]
}

func (g *Log) giveID(r *store.Record, id int) {
	g.object(r).id = id
	g.byID[id] = r
	g.lastID = max(g.lastID, id)
}

func (g *Log) hasID(n *tree.Node) bool { return g.objects[n.Rec] != nil && g.objects[n.Rec].id != 0 }

// isShared is false of what a client has spawned for itself.
func (g *Log) isShared(n *tree.Node) bool {
	for ; n != nil; n = n.Parent {
		if n.Is(store.Spawned) && !g.hasID(n) {
			return false
		}
	}
	return true
}
