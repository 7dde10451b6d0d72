// Package tree holds a level's objects in both of their states. The blueprint is what was loaded
// and edited. The current state is that plus play, the changes that the running game has made. The
// tree indexes objects by name and by place, and reports each change to one observer.
//
// Both states share their nodes. A node that is in only one state, such as a spawned or a removed
// object's, has a mark that hides it from the other. When an object's values first change, its
// blueprint values are copied into the tree's journal.
//
// Any number of goroutines may read a tree at once. A change needs exclusive access.
package tree

import (
	"iter"
	"sync/atomic"

	"github.com/propbag/propbag/internal/store"
)

// Node is an object's place in the tree.
type Node = store.Node

// Classes finds the classes that an address can name.
type Classes interface {
	// Table returns the table of exactly that class, or nil.
	Table(class string) *store.Table
	Names() iter.Seq[string]
}

// Tree is the objects of one load.
type Tree struct {
	root     *Node
	count    int // of nodes, in either state
	classes  Classes
	observer func(Event)
	deriver  Deriver
	patches  patches

	// journal has the blueprint of each object whose overrides were changed.
	journal map[*Node]*store.Record
	// spawned and removed have the nodes with those marks, each with the revision
	// at which it got the mark.
	spawned, removed map[*Node]int
	// transient has the tops of the spawned subtrees that are never saved, and streamedOut
	// those of the removed ones that keep their state.
	transient, streamedOut map[*Node]bool
	travellers             map[*Node]*Traveller
	// trash has subtrees that can never return, and are yet to be unlinked.
	trash []*Node
	// walkers counts running iterators, under which nothing may be unlinked.
	walkers atomic.Int32

	// These say where a state may differ from the file. A save looks nowhere else.
	edited, rearranged, moved map[*Node]bool
	// inFileOrder is true if the nodes were loaded in the order of their elements.
	inFileOrder bool

	// These count changes, so that a cache can tell when it is out of date.
	revision, blueprintRevision, hookRevision, resets int

	names nameIndex
	// renamed has the blueprint's name of each object that play has renamed.
	renamed     map[*Node]string
	ranks       rankIndex
	namesakes   namesakeCache
	suggestions nameList

	// tracked has a function for each map that [Track] has made.
	tracked []func(*Node)
}

// New returns a tree that has no root until [Tree.Plant].
func New(classes Classes) *Tree {
	t := &Tree{classes: classes}
	Track(t, &t.journal)
	Track(t, &t.spawned)
	Track(t, &t.removed)
	Track(t, &t.transient)
	Track(t, &t.streamedOut)
	Track(t, &t.travellers)
	Track(t, &t.edited)
	Track(t, &t.rearranged)
	Track(t, &t.moved)
	Track(t, &t.renamed)
	Track(t, &t.ranks.parents)
	Track(t, &t.patches.hidden)
	Track(t, &t.patches.added)
	Track(t, &t.patches.removed)
	return t
}

// Track makes a map from which the tree deletes each node that it lets go of.
// The variable may be given another map later.
func Track[V any](t *Tree, byNode *map[*Node]V) {
	*byNode = map[*Node]V{}
	t.tracked = append(t.tracked, func(n *Node) { delete(*byNode, n) })
}

// Loaded is the nodes that a load has built.
type Loaded struct {
	Root  *Node
	Count int
	// Named has each node that has a name, once.
	Named Names
	// InFileOrder is false if some element may stand elsewhere than its node, as
	// one inside an <override> does.
	InFileOrder bool
}

// Plant gives the tree its nodes.
func (t *Tree) Plant(loaded Loaded) {
	t.root, t.count, t.inFileOrder = loaded.Root, loaded.Count, loaded.InFileOrder
	t.names.build(loaded.Named)
}

// Root returns the node that all others are below.
func (t *Tree) Root() *Node { return t.root }

// Count returns the number of nodes, in either state.
func (t *Tree) Count() int { return t.count }

// Revision changes whenever a node comes, goes or moves, in either state.
func (t *Tree) Revision() int { return t.revision }

// BlueprintRevision changes whenever the blueprint does.
func (t *Tree) BlueprintRevision() int { return t.blueprintRevision }

// Resets counts the times that the current state was returned to the blueprint.
func (t *Tree) Resets() int { return t.resets }

// NoteHooks says that some object has gained a hook, a ResetState method, a bound field or a
// temporary property.
func (t *Tree) NoteHooks() { t.hookRevision++ }

// HasHooks reports whether [Tree.NoteHooks] was ever called. From then on a reset and
// [Tree.SyncFields] visit every object.
func (t *Tree) HasHooks() bool { return t.hookRevision > 0 }

// SyncFields turns what the game has assigned to bound fields into overrides. It
// goes on after a field that no text can hold, and returns the first such error.
func (t *Tree) SyncFields() error {
	if !t.HasHooks() {
		return nil
	}
	var first error
	for n := range Current.Walk(t.root) {
		if err := n.Rec.Sync(); err != nil && first == nil {
			first = t.blame(n, err)
		}
	}
	return first
}
