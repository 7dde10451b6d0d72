package level

import (
	"crypto/rand"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/store"
)

// network remembers when replicated things last changed.
type network struct {
	// source names this copy of the level to the others.
	source string
	// serving is true once this copy has made an update as the server. Only then
	// is structure followed.
	serving bool
	now     Version
	// floor is the oldest version that a server's partial update can start from.
	floor   Version
	objects map[*store.Record]*replica
	// graves are the spawned objects that were removed since floor.
	graves []grave
	ids    map[int]*store.Record
	lastID int

	// A client knows its server, and the newest versions that it has applied and sent.
	server        string
	applied, sent Version
	// applying is the update that is being applied, if any.
	applying *incoming
}

type replica struct {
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

// mostGraves bounds the memory of a long game. A client that is further behind
// gets a whole update.
const mostGraves = 1 << 14

// authority returns who may change a slot. Name and template are the server's.
func authority(t *store.Table, slot store.Slot) classdef.Flags {
	if slot <= store.TemplateSlot {
		return classdef.ServerAuthority
	}
	return t.Flags(slot) & (classdef.ServerAuthority | classdef.ClientAuthority)
}

func (nw *network) self() string {
	if nw.source == "" {
		nw.source = rand.Text()[:10]
	}
	return nw.source
}

func (nw *network) replica(r *store.Record) *replica {
	if nw.objects[r] == nil {
		if nw.objects == nil {
			nw.objects, nw.ids = map[*store.Record]*replica{}, map[int]*store.Record{}
		}
		nw.objects[r] = &replica{changed: map[string]stamp{}}
	}
	return nw.objects[r]
}

func (nw *network) name(r *store.Record, id int) {
	nw.replica(r).id = id
	nw.ids[id], nw.lastID = r, max(nw.lastID, id)
}

func (nw *network) stored(r *store.Record, slot store.Slot) {
	owner, name := authority(r.Table(), slot), r.Table().Name(slot)
	switch in := nw.applying; {
	case owner == 0, owner == classdef.ServerAuthority && !nw.serving:
	case in != nil && in.from == Server:
		delete(nw.replica(r).changed, name) // what came from the server is not sent back
	case in != nil:
		nw.now++
		nw.replica(r).changed[name] = stamp{nw.now, in.source}
	default:
		nw.now++
		nw.replica(r).changed[name] = stamp{at: nw.now}
	}
}

func (nw *network) marked(n *node, m store.Mark) {
	if !nw.serving {
		return
	}
	rep := nw.replica(n.Rec)
	if nw.now++; m == store.Spawned {
		rep.spawned = nw.now
		return
	}
	if rep.removed = nw.now; rep.id != 0 && n.Is(store.Spawned) {
		if nw.graves = append(nw.graves, grave{rep.id, nw.now}); len(nw.graves) > mostGraves {
			nw.floor, nw.graves = nw.graves[mostGraves/2].at, append([]grave(nil), nw.graves[mostGraves/2:]...)
		}
	}
}

func (nw *network) forget(r *store.Record) {
	if rep := nw.objects[r]; rep != nil {
		if nw.ids[rep.id] == r {
			delete(nw.ids, rep.id)
		}
		delete(nw.objects, r)
	}
}

// restart makes a server's next update a whole one.
func (nw *network) restart() {
	nw.now++
	nw.floor, nw.graves = nw.now, nil
}

// rewound follows a reset, after which a client needs a whole update.
func (nw *network) rewound() {
	nw.restart()
	nw.applied = 0
	for _, rep := range nw.objects {
		clear(rep.changed)
	}
}

// shared is false of what a client has spawned for itself.
func (nw *network) shared(n *node) bool {
	for ; n != nil; n = n.Parent {
		if rep := nw.objects[n.Rec]; n.Is(store.Spawned) && (rep == nil || rep.id == 0) {
			return false
		}
	}
	return true
}
