package replica

import (
	"iter"
	"slices"

	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/internal/wire"
)

// object is what a log knows of one object. A tick spends its time on fetching memory, so all that
// it needs of a moving object is here and in the variables, and the tree is not visited.
type object struct {
	record    *store.Record
	variables []variable
	// isCurrent is true if it has variables, and is in the current state.
	isCurrent bool
	// latest is the newest version at which it has changed, come or gone.
	latest, spawned Version
	older, newer    *object
	// number is its place in the numbering numberedIn.
	number     int
	numberedIn *numbering
	// stamps has each property that has changed or is bound. It starts in firstStamps, and byName
	// indexes it once it is long.
	stamps      []*stamp
	firstStamps [4]*stamp
	byName      map[string]int
	// id names it to other copies of the level, if play has spawned it or its instance.
	id    int
	owner *Peer
	seat
}

// seat is an object's place in each client's [view]. A later object may get the same index, but
// never the same serial.
type seat struct{ index, serial int }

// stamp is when a property last changed, or zero if there is nothing to send.
type stamp struct {
	name   string
	at     Version
	author string // the client that made the change, if one did
	// packed, if it has a packing, may be sent in place of the override. If isAssigned is set it
	// must be, since only the bound variable has that value.
	packed     wire.Value
	isAssigned bool
}

// fewStamps is how many stamps are sooner scanned than looked up.
const fewStamps = 16

// stampIndex returns -1 if a property has no stamp.
func (o *object) stampIndex(name string) int {
	if o.byName == nil {
		return slices.IndexFunc(o.stamps, func(s *stamp) bool { return s.name == name })
	} else if i, has := o.byName[name]; has {
		return i
	}
	return -1
}

// findStamp returns nil if there is none.
func (o *object) findStamp(name string) *stamp {
	if i := o.stampIndex(name); i >= 0 {
		return o.stamps[i]
	}
	return nil
}

// stamp returns a property's stamp, which it adds if need be.
func (o *object) stamp(name string) *stamp {
	s := o.findStamp(name)
	if s == nil {
		s = new(stamp)
		o.keepStampIn(s, name)
	}
	return s
}

// keepStampIn moves a property's stamp to some room, or adds it there.
func (o *object) keepStampIn(room *stamp, name string) {
	if i := o.stampIndex(name); i >= 0 {
		*room, o.stamps[i] = *o.stamps[i], room
		return
	}
	room.name = name
	o.stamps = append(o.stamps, room)
	if o.byName != nil {
		o.byName[name] = len(o.stamps) - 1
	} else if len(o.stamps) > fewStamps {
		o.byName = map[string]int{}
		for i, s := range o.stamps {
			o.byName[s.name] = i
		}
	}
}

func (o *object) forgetChanges() {
	for _, s := range o.stamps {
		*s = stamp{name: s.name}
	}
}

// objects has all that a log knows. Those that have changed are also in a list by their latest
// versions, so that an update need visit no others.
type objects struct {
	byRecord map[*store.Record]*object
	byID     map[int]*object
	lastID   int
	newest   *object
	// seats counts the indexes that were given out, and freeSeats has those that came back.
	seats, lastSerial int
	freeSeats         []int
}

// object returns a record's entry, which it adds if need be.
func (x *objects) object(r *store.Record) *object {
	if o := x.byRecord[r]; o != nil {
		return o
	}
	if x.byRecord == nil {
		x.byRecord, x.byID = map[*store.Record]*object{}, map[int]*object{}
	}
	o := &object{record: r, seat: x.takeSeat()}
	o.stamps, x.byRecord[r] = o.firstStamps[:0], o
	return o
}

func (x *objects) takeSeat() seat {
	x.lastSerial++
	if last := len(x.freeSeats) - 1; last >= 0 {
		index := x.freeSeats[last]
		x.freeSeats = x.freeSeats[:last]
		return seat{index, x.lastSerial}
	}
	x.seats++
	return seat{x.seats - 1, x.lastSerial}
}

func (x *objects) makeNewest(o *object, at Version) {
	o.latest = at
	x.unlist(o)
	o.older = x.newest
	if x.newest != nil {
		x.newest.newer = o
	}
	x.newest = o
}

func (x *objects) unlist(o *object) {
	if x.newest == o {
		x.newest = o.older
	}
	if o.older != nil {
		o.older.newer = o.newer
	}
	if o.newer != nil {
		o.newer.older = o.older
	}
	o.older, o.newer = nil, nil
}

// changedSince yields the objects whose latest version is after one, the newest first. None may
// change meanwhile.
func (x *objects) changedSince(since Version) iter.Seq[*object] {
	return func(yield func(*object) bool) {
		for o := x.newest; o != nil && o.latest > since; o = o.older {
			if !yield(o) {
				return
			}
		}
	}
}

func (x *objects) forget(r *store.Record) {
	o := x.byRecord[r]
	if o == nil {
		return
	}
	if x.byID[o.id] == o {
		delete(x.byID, o.id)
	}
	delete(x.byRecord, r)
	x.unlist(o)
	x.freeSeats = append(x.freeSeats, o.index)
}

// replace hands on what is known of a record that has gone to another level.
func (x *objects) replace(former, r *store.Record) {
	if o := x.byRecord[former]; o != nil {
		delete(x.byRecord, former)
		x.byRecord[r], o.record = o, r
	}
}

func (x *objects) giveID(r *store.Record, id int) {
	o := x.object(r)
	if x.byID[o.id] == o {
		delete(x.byID, o.id)
	}
	o.id, x.byID[id] = id, o
	x.lastID = max(x.lastID, id)
}

// idOf returns the id of an object that play has spawned, which it gives if need be.
func (x *objects) idOf(n *tree.Node) int {
	if !x.hasID(n) {
		x.giveID(n.Rec, x.lastID+1)
	}
	return x.byRecord[n.Rec].id
}

func (x *objects) hasID(n *tree.Node) bool {
	o := x.byRecord[n.Rec]
	return o != nil && o.id != 0
}

// nodeWithID returns nil if no object has an id.
func (x *objects) nodeWithID(id int) *tree.Node {
	if o := x.byID[id]; o != nil {
		return o.record.Node()
	}
	return nil
}

// isShared is false of what a client has spawned for itself.
func (x *objects) isShared(n *tree.Node) bool {
	for ; n != nil; n = n.Parent {
		if n.Is(store.Spawned) && !x.hasID(n) {
			return false
		}
	}
	return true
}
