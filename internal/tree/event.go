package tree

import "github.com/propbag/propbag/internal/store"

// EventKind says what has changed in a tree.
type EventKind uint8

// The kinds of [Event]. Each says which of the event's fields it sets.
const (
	// Stored is a change of an override in the current state: Node and Slot.
	Stored EventKind = iota
	// Edited is a change of an override in the blueprint: Node and Slot.
	Edited
	// Linked is a Node that is new to the tree. Each node of a subtree has its own.
	Linked
	// Spawned is a Node that play has added, with all below it.
	Spawned
	// RemovedOrReturned is a Node that play has removed, or that has come back.
	RemovedOrReturned
	// Restructured says that the blueprint has gained, lost or moved objects.
	Restructured
	// Reshaped says that values of a template or a prefab have changed.
	Reshaped
	// Rewound says that the current state is the blueprint again.
	Rewound
	// Released is a Node that has left the tree for good. Each node of a subtree has its own.
	Released
	// Replaced is a Node that has another record, since its Former has gone to another level.
	Replaced
	// Rebased is a Node to which an instance's parameters give other values, in either state.
	Rebased
	// Rebound is a Node that has gained or lost a bound variable.
	Rebound
)

// Event is one change to a tree.
type Event struct {
	Kind   EventKind
	Node   *Node
	Slot   store.Slot
	Former *store.Record
}

// ChangesBlueprint is false of what only play does.
func (e Event) ChangesBlueprint() bool {
	return e.Kind == Edited || e.Kind == Restructured || e.Kind == Reshaped
}

// Rebound tells the observer that a node has gained or lost a bound variable.
func (t *Tree) Rebound(n *Node) { t.tell(Event{Kind: Rebound, Node: n}) }

// Succeed is [Tree.Observe] for a tree that takes the place of another, which it reports.
func (t *Tree) Succeed(observer func(Event)) {
	t.Observe(observer)
	t.tell(Event{Kind: Restructured})
}

// Observe sets the function that is called after each change, in the middle of an
// operation too. It must not change the tree.
func (t *Tree) Observe(observer func(Event)) { t.observer = observer }

func (t *Tree) tell(e Event) {
	if e.ChangesBlueprint() {
		t.blueprintRevision++
	}
	if t.observer != nil {
		t.observer(e)
	}
}
