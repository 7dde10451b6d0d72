// Package delta describes how a level's current state differs from its blueprint, the level as it
// was loaded and edited. It writes and reads such a difference as XML or in binary, and applies it
// to another copy of the level. Save games and network updates are both made of deltas.
package delta

import (
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Level is what a delta is made from, or applied to.
type Level struct {
	// Title is what a save game or an update knows its level by.
	Title string
	// HasNamedRoot is true if that is the name of its root, and not of its file.
	HasNamedRoot bool
	// FormerTitle is what the first release knew it by, which took no "Name" for a name.
	FormerTitle string
	Tree        *tree.Tree
	Loader      *load.Loader
	Identities  *match.Identities
	Sketches    *Sketches
	// Path is that of the level's file.
	Path   string
	Limits load.Limits
}

// Delta is how an object, and those below it, differ from the blueprint.
type Delta struct {
	match.Identity
	// Spawn is true of an object to be created. In an update, ID names a spawned object.
	Spawn   bool
	ID      int
	Removed bool
	// Author is the client whose values a server relays.
	Author   string
	Changes  []store.Named
	Children []*Delta

	// In a binary update, Number takes the place of the identity of an object of the blueprint, and
	// GivenID is the id by which an object in a spawned instance goes from then on.
	Number, GivenID int
	// Whole is true of an object that has become relevant, and whose delta has all its changes.
	Whole bool
	// Times has the version at which a client made each change that it has sent before.
	Times map[string]uint64

	// In a save game of version 2 a sketch takes the place of the identity. InPrefab is
	// true if the object is at the top of the prefab that the delta above it brings in.
	sketch   *match.Sketch
	inPrefab bool
	// links has the label of the object that each of some references gives.
	label int
	links []link
	pos   diag.Position
	// In a save game, parameters names the changes that are for a prefab's parameters.
	parameters []string

	streamedOut, transient, travelled bool
	// carried has a traveller's values that are put back whatever its class declares.
	carried []store.Named
}

// NoteTime adds to [Delta.Times].
func (d *Delta) NoteTime(name string, version uint64) {
	if d.Times == nil {
		d.Times = map[string]uint64{}
	}
	d.Times[name] = version
}

// Builder builds a tree of deltas that has each object once, below its ancestors.
type Builder struct {
	level  Level
	deltas map[*tree.Node]*Delta
	// sketcher is nil where objects go by their exact identities.
	sketcher *sketcher
	// sample has objects by which a save game knows its level.
	sample []match.Sketch
	labels int
	// Numbers, unless it is nil, has those that the blueprint's objects go by.
	Numbers map[*tree.Node]int
}

// NewBuilder returns a builder that has only an empty delta for the root.
func NewBuilder(l Level) *Builder {
	return &Builder{level: l, deltas: map[*tree.Node]*Delta{l.Tree.Root(): {}}}
}

// Root returns the delta of the level's root.
func (b *Builder) Root() *Delta { return b.deltas[b.level.Tree.Root()] }

// Of returns a node's delta, which it adds if need be.
func (b *Builder) Of(n *tree.Node) *Delta {
	d := b.deltas[n]
	if d == nil {
		d = &Delta{Identity: match.Identity{Class: n.Class()}}
		above := n.Parent
		switch {
		case n.Is(store.Spawned):
		case b.Numbers[n] != 0:
			d.Number, above = b.Numbers[n], b.level.Tree.Root()
		case b.sketcher != nil:
			above = b.sketcher.sketch(n, d)
		default:
			d.Identity = b.level.Identities.Of(n)
		}
		parent := b.Of(above)
		parent.Children = append(parent.Children, d)
		b.deltas[n] = d
	}
	return d
}

// IsSaved reports whether a save game holds a node's slot.
func IsSaved(n *tree.Node, slot store.Slot) bool { return n.Rec.Table().Saved(slot) }

// Played returns those wanted overrides in which a node differs from what it was
// before play. A spawned instance's file is always wanted.
func Played(t *tree.Tree, n *tree.Node, wanted func(*tree.Node, store.Slot) bool) []store.Named {
	var changes []store.Named
	table := n.Rec.Table()
	for slot, o := range n.Rec.Since(t.BeforePlay(n)) {
		if wanted(n, slot) || n.Is(store.Spawned) && prefab.NamesPrefab(n, slot) {
			changes = append(changes, store.Named{Name: table.Name(slot), Override: o})
		}
	}
	return changes
}
