package refs

import (
	"sync"

	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// A place means another object as soon as someone adds a sibling to the file. So a
// reference by place ends in a [match.Trail], as "/level/crate[2]{crate pos=2,0,0 ...}",
// and that decides. It describes the target in the blueprint, which play doesn't change.

// wantsTrail reports whether a file says anything of an object that a trail could go by.
func wantsTrail(t *tree.Tree, n *tree.Node) bool {
	if tree.FromPlay(n) || n.Parent == nil {
		return false
	}
	return n.Is(store.Inner) || t.BeforePlay(n).HasOverrides() || n.First != nil
}

// trails follows and spells trails, and remembers what it can until the blueprint changes.
type trails struct {
	tree *tree.Tree
	file *fileset.File

	mu     sync.Mutex
	madeAt int
	ends   map[trailKey]trailEnd
	// level is the whole blueprint, and instance the last one whose prefab had a trail.
	level, instance *described
}

type trailKey struct {
	// from is nil for a text in the level's own file, which means the same from any object.
	from   *tree.Node
	prefab *fileset.File
	text   string
}

type trailEnd struct {
	node *tree.Node
	// isFresh is true if the object is as the trail says, and at its address.
	isFresh bool
}

type described struct {
	*match.Described
	top  *tree.Node
	file *match.File
}

func describe(top *tree.Node, v match.Version) *described {
	d := match.Describe(top, v)
	return &described{d, top, match.NewFile(d.Root)}
}

// lock drops what is out of date. The caller unlocks.
func (t *trails) lock() {
	const most = 1 << 16
	t.mu.Lock()
	if t.ends == nil || t.madeAt != t.tree.BlueprintRevision() || len(t.ends) > most {
		t.ends, t.madeAt = map[trailKey]trailEnd{}, t.tree.BlueprintRevision()
		t.level, t.instance = nil, nil
	}
}

func (t *trails) wholeLevel() *described {
	if t.level == nil {
		t.level = describe(t.tree.Root(), match.BeforePlay(t.tree, t.file))
	}
	return t.level
}

func (t *trails) spell(to *tree.Node) string {
	t.lock()
	defer t.mu.Unlock()
	return t.wholeLevel().trail(to)
}

func (d *described) trail(to *tree.Node) string { return d.file.Trail(d.Object(to)).String() }

// follow returns where an address with a trail leads, from an object. The text stands in
// a prefab, or with nil in the level.
func (t *trails) follow(from *tree.Node, a address.Address, prefab *fileset.File) trailEnd {
	t.lock()
	defer t.mu.Unlock()
	key := trailKey{prefab: prefab, text: a.String()}
	if prefab != nil {
		key.from = from
	}
	end, known := t.ends[key]
	if !known {
		end = t.search(from, a, prefab)
		t.ends[key] = end
	}
	return end
}

func (t *trails) search(from *tree.Node, a address.Address, prefab *fileset.File) trailEnd {
	trail, err := match.ParseTrail(a.Trail)
	if err != nil {
		return trailEnd{}
	}
	atAddress := followAddress(t.tree.View(tree.Blueprint), from, a, prefab != nil)
	if len(atAddress) == 1 && prefab == nil && match.IsPlainly(trail, atAddress[0], match.BeforePlay(t.tree, t.file)) {
		return trailEnd{atAddress[0], true} // which spares a look at the whole level
	}
	d, file := t.fileWith(from, prefab)
	if file == nil {
		return trailEnd{}
	}
	found, err := file.Follow(trail)
	if err != nil {
		return trailEnd{}
	}
	n := d.Node(found.Object)
	return trailEnd{n, found.Certain && isOnly(atAddress, n)}
}

// fileWith returns the objects of the prefab around a node, or with nil of the level.
func (t *trails) fileWith(n *tree.Node, prefab *fileset.File) (*described, *match.File) {
	if prefab == nil {
		return t.wholeLevel(), t.wholeLevel().file
	}
	top := n
	for top.Is(store.Inner) {
		top = top.Parent
	}
	if t.instance == nil || t.instance.top != top {
		t.instance = describe(top, match.BeforePlay(t.tree, nil))
	}
	return t.instance, t.instance.file.Around(t.instance.Object(n), prefab.Path)
}

// trailOf parses a text, and reports whether it is an address with a trail.
func trailOf(text string) (address.Address, bool) {
	if text == "" || text[len(text)-1] != '}' {
		return address.Address{}, false
	}
	a, err := address.Parse(text)
	return a, err == nil && a.Trail != ""
}

// FindByTrail returns the current object that an address with a trail leads to, or nil.
func (r *Resolver) FindByTrail(a address.Address) *tree.Node {
	a.Property = ""
	if n := r.trails.follow(r.tree.Root(), a, nil).node; n != nil && tree.Current.Has(n) {
		return n
	}
	return nil
}

// isStale reports whether a reference has a trail that leads to its object only by likeness,
// or an address that doesn't lead there at all.
func (r *Resolver) isStale(ref Ref) bool {
	record := r.tree.Record(ref.From, ref.State)
	text, _ := record.Stored(ref.Slot)
	a, hasTrail := trailOf(text)
	return hasTrail && !r.trails.follow(ref.From, a, prefabOf(record, ref.Slot)).isFresh
}

// PlayedTrails returns the texts that references with trails need in a file that is saved
// with the current state, where play has changed what they describe. Tables has the
// level's classes. It only reads, but visits every object if any class has a reference and
// play has changed anything.
func (r *Resolver) PlayedTrails(tables tree.Classes) []Respelling {
	slots, hasAny := Slots{}, false
	for name := range tables.Names() {
		hasAny = len(slots.Of(tables.Table(name))) > 0 || hasAny
	}
	if !hasAny || !r.tree.HasPlay() {
		return nil
	}
	played := sync.OnceValue(func() *described {
		return describe(r.tree.Root(), match.Version{
			Children: tree.Current.Children, Record: func(n *tree.Node) *store.Record { return n.Rec }, File: r.trails.file,
		})
	})
	var list []Respelling
	for n := range tree.Current.Walk(r.tree.Root()) {
		for _, slot := range slots[n.Rec.Table()] {
			if a, hasTrail := trailOf(n.Rec.Own(slot).Text); hasTrail {
				list = r.appendPlayed(list, Ref{n, slot, tree.Current}, a, played())
			}
		}
	}
	return list
}

func (r *Resolver) appendPlayed(list []Respelling, ref Ref, a address.Address, played *described) []Respelling {
	trail, err := match.ParseTrail(a.Trail)
	if err != nil {
		return list
	}
	found, _ := played.file.Follow(trail)
	aim, there := Aim{Ref: ref, Target: r.FindByTrail(a)}, played.Node(found.Object)
	switch aim.Target {
	case there:
		return list
	case nil:
		return append(list, Respelling{aim, ""})
	}
	text := r.shortest(ref, aim.Target)
	if a, err := address.Parse(text); err == nil && a.EndsInPlace() && text != tree.Name(aim.Target) {
		a.Trail = played.trail(aim.Target)
		text = a.String()
	}
	return append(list, Respelling{aim, text})
}
