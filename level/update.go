package level

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/store"
)

const updateTag = "update"

// Role is the part that one copy of a level plays in replication.
type Role uint8

// The roles.
const (
	Client Role = iota // has authority over properties flagged classdef.ClientAuthority
	Server             // has authority over all that is replicated, and relays the clients' changes
)

// String returns "client" or "server".
func (r Role) String() string {
	if r == Server {
		return "server"
	}
	return "client"
}

// Version is a point in the history of one copy of a level. Zero is the start.
type Version uint64

// Update encodes what has changed since a version, for [Level.Apply] on another
// copy of the same blueprint. It returns the version to give next time, and no
// bytes if there is nothing to send.
//
// A server sends replicated properties, names and templates, removals, and
// spawned objects with the values that they have then. After a reset, or from
// version zero, it sends all that differs from the blueprint. A client sends the
// properties that it has authority over and has changed itself.
func (l *Level) Update(as Role, since Version) ([]byte, Version, error) {
	s, nw := l.scene, &l.network
	if as == Server && !nw.serving {
		nw.serving = true
		nw.restart()
	}
	if err := s.sync(); err != nil {
		return nil, since, err
	}
	u := outgoing{deltaTree: s.deltaTree(), network: nw, as: as, since: since}
	if as == Server && (since < nw.floor || since > nw.now) {
		u.since = 0
		u.whole()
	} else {
		u.partial()
	}
	root := u.of(s.root)
	if nw.sent = nw.now; len(root.children)+len(root.values) == 0 && (as == Client || u.since > 0) {
		// A server's client expects to go on from the last update that it got.
		return nil, since, nil
	}
	text, err := root.encode(updateTag, false, "level", l.title(), "from", as.String(), "source", nw.self(),
		"since", strconv.FormatUint(uint64(u.since), 10), "until", strconv.FormatUint(uint64(nw.now), 10))
	if err != nil {
		return nil, since, err
	}
	return []byte(text), nw.now, nil
}

type outgoing struct {
	deltaTree
	*network
	as    Role
	since Version
}

// entry returns a node's delta, with ids for it and its ancestors that were spawned.
func (u *outgoing) entry(n *node) *delta {
	for p := n; p != nil; p = p.Parent {
		if p.Is(store.Spawned) {
			if u.replica(p.Rec).id == 0 {
				u.name(p.Rec, u.lastID+1)
			}
			u.of(p).id = u.replica(p.Rec).id
		}
	}
	return u.of(n)
}

// spawn sends a spawned object, and its prefab's objects, with all their values.
func (u *outgoing) spawn(top *node) {
	u.entry(top).spawn = true
	for n := range top.Walk(notCurrent | store.Spawned) {
		values := u.scene.playedValues(n, func(t *store.Table, slot store.Slot) bool { return isSaved(t, slot) || authority(t, slot) != 0 })
		if len(values) > 0 {
			u.entry(n).values = values
		}
	}
}

func (u *outgoing) whole() {
	for _, n := range u.scene.playedWith() {
		switch {
		case n.Is(store.Spawned):
			u.spawn(n)
		case n.Is(store.Removed):
			u.entry(n).removed = true
		case in(n, store.Spawned):
			if values := u.scene.playedValues(n, func(t *store.Table, slot store.Slot) bool { return authority(t, slot) != 0 }); len(values) > 0 {
				u.entry(n).values = values
			}
		}
	}
}

func (u *outgoing) partial() {
	type dated struct {
		node *node
		*replica
		latest Version
	}
	var changed []dated
	for r, rep := range u.objects {
		latest := max(rep.spawned, rep.removed)
		for _, s := range rep.changed {
			latest = max(latest, s.at)
		}
		if n := r.Node(); latest > u.since && n != nil && !n.Is(store.Deleted) && in(n.Parent, notCurrent) && (u.as == Server || u.shared(n)) {
			changed = append(changed, dated{n, rep, latest})
		}
	}
	// Spawns keep their order, and so a parent comes before its child.
	slices.SortFunc(changed, func(a, b dated) int {
		return cmp.Or(cmp.Compare(a.spawned, b.spawned), cmp.Compare(a.latest, b.latest))
	})
	for _, c := range changed {
		switch n := c.node; {
		case n.Is(store.Removed) && u.as == Server && !n.Is(store.Spawned):
			u.entry(n).removed = true
		case n.Is(store.Removed):
		case c.spawned > u.since && u.as == Server:
			u.spawn(n)
		default:
			u.values(n, c.replica)
		}
	}
	for _, g := range u.graves {
		if root := u.of(u.scene.root); g.at > u.since && u.as == Server {
			root.children = append(root.children, &delta{id: g.id, removed: true})
		}
	}
}

func (u *outgoing) values(n *node, rep *replica) {
	t, authors := n.Rec.Table(), map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(rep.changed)) {
		slot, ok := t.Lookup(name)
		owner := authority(t, slot)
		if !ok || rep.changed[name].at <= u.since || owner == 0 || u.as == Client && owner != classdef.ClientAuthority {
			continue
		}
		if o := n.Rec.Own(slot); u.as == Client && o.State == store.Present {
			if err := t.Property(slot).Check(o.Text); err != nil { // the server would refuse the whole update
				u.scene.level.reporter.Once(t.Class.Name(), name, "unsent", func() diag.Diagnostic {
					return diag.Diagnostic{Severity: diag.Warning, Code: diag.BadValue, Message: n.Rec.Blame(name, err).Error() + ", and is not sent"}
				})
				continue
			}
		}
		d := u.entry(n)
		d.values = append(d.values, deltaValue{name, n.Rec.Own(slot)})
		if owner == classdef.ClientAuthority {
			if authors[rep.changed[name].author] = true; len(authors) == 1 {
				d.author = rep.changed[name].author
			} else {
				d.author = ""
			}
		}
	}
}
