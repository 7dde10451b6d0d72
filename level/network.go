package level

import (
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/store"
)

const replicated = classdef.ServerAuthority | classdef.ClientAuthority

// Version is a point in a level's history, from which [Level.Update] counts
// changes. The zero Version is before everything.
type Version uint64

// network remembers when replicated things last changed. It does nothing until
// the first update is made or applied.
type network struct {
	active bool
	now    Version
	// floor is the oldest version that a partial update can start from.
	floor   Version
	objects map[*store.Record]*replica
	// graves are the spawned objects that were removed since floor.
	graves []grave
	ids    map[int]*store.Record
	lastID int
	// applied is the newest version that came from the server.
	applied Version
}

type replica struct {
	changed          map[string]Version
	spawned, removed Version
	// id names a spawned object to other copies of the level.
	id int
}

type grave struct {
	id int
	at Version
}

// mostGraves bounds the memory of a long game. A peer that is further behind gets everything anew.
const mostGraves = 1 << 14

func (nw *network) replica(r *store.Record) *replica {
	if nw.objects[r] == nil {
		nw.objects[r] = new(replica)
	}
	return nw.objects[r]
}

func (nw *network) stored(r *store.Record, slot store.Slot) {
	if !nw.active || slot > store.TemplateSlot && r.Table().Flags(slot)&replicated == 0 {
		return
	}
	rep := nw.replica(r)
	if rep.changed == nil {
		rep.changed = map[string]Version{}
	}
	nw.now++
	rep.changed[r.Table().Name(slot)] = nw.now
}

func (nw *network) marked(n *node, m store.Mark, on bool) {
	if !nw.active {
		return
	}
	rep := nw.replica(n.Rec)
	if nw.now++; m == store.Spawned {
		rep.spawned = nw.now
		return
	}
	if rep.removed = nw.now; on && rep.id != 0 {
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

// restart makes the next update a whole one.
func (nw *network) restart() {
	nw.now++
	nw.floor, nw.graves = nw.now, nil
}
