package level

import (
	"slices"

	"github.com/propbag/propbag/internal/history"
	"github.com/propbag/propbag/internal/tree"
)

// Undo takes back the last edit exactly, and reports whether there was one. If a reload
// has changed the same value or place since, [Blueprint.Redo] gives back what that brought.
//
// An edit of classes or templates, which the inspector can make, is not taken back if the level
// would no longer load without it.
func (b *Blueprint) Undo() bool {
	edit, _ := b.history.Next()
	b.replayErr = nil
	if !b.undoSteps() {
		return false
	}
	b.replayErr = rewriteOf(edit).replay(b.level, true)
	if b.replayErr != nil {
		b.redoSteps()
	}
	return b.replayErr == nil
}

// Redo makes the last undone edit again, and reports whether there was one.
func (b *Blueprint) Redo() bool {
	_, edit := b.history.Next()
	b.replayErr = rewriteOf(edit).replay(b.level, false)
	return b.replayErr == nil && b.redoSteps()
}

func (b *Blueprint) undoSteps() bool {
	return b.replay(b.history.Undo, history.Removes, func() history.Edit {
		undo, _ := b.history.Next()
		return undo
	})
}

func (b *Blueprint) redoSteps() bool {
	return b.replay(b.history.Redo, history.Adds, func() history.Edit {
		_, redo := b.history.Next()
		return redo
	})
}

// replay undoes or redoes the edit that next gives. Its steps of one verb bring objects back.
func (b *Blueprint) replay(step func(*tree.Batch) bool, bringsBack history.Verb, next func() history.Edit) bool {
	if b.editing {
		return false
	}
	l := b.level
	for range next() {
		n := l.absentIn(next(), bringsBack)
		if n == nil {
			break
		}
		l.restoreElement(n)
	}
	batch, wasRewired := l.tree.Batch(), l.rewired
	if !step(batch) {
		return false
	}
	b.publish(batch)
	if l.rewired && !wasRewired && !b.editing {
		_ = l.takeIn(nil, ErrUnsaved) // if this fails, the next Reload tries again and says why
	}
	return true
}

// History returns how many edits can be undone and redone.
func (b *Blueprint) History() (undo, redo int) { return b.history.Len() }

func changesOf(edit history.Edit) []Change {
	kinds := [...]ChangeKind{history.Sets: Changed, history.Adds: Added, history.Removes: Removed, history.Moves: Moved}
	var changes []Change
	places := map[history.Subject]int{}
	for _, step := range edit {
		s := step.Subject()
		if s.Node == nil || s.Node.Released() {
			continue
		}
		key := history.Subject{Verb: s.Verb, Node: s.Node}
		if _, listed := places[key]; !listed {
			places[key] = len(changes)
			changes = append(changes, Change{Kind: kinds[s.Verb], Object: objectOf(s.Node)})
		}
		if c := &changes[places[key]]; s.Verb == history.Sets && !slices.Contains(c.Properties, s.Property) {
			c.Properties = append(c.Properties, s.Property)
		}
	}
	return changes
}
