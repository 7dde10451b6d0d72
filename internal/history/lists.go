package history

import (
	"slices"

	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// list is one object's list or map of records.
type list struct {
	node *tree.Node
	slot store.Slot
}

// listOf returns the list that a step sets a part of, or the zero value.
func listOf(step Step) (*setValue, list) {
	s, ok := step.(*setValue)
	if !ok || s.node.Released() {
		return nil, list{}
	}
	slot, isPart := s.node.Rec.Table().ListOf(s.slot)
	if !isPart {
		return nil, list{}
	}
	return s, list{s.node, slot}
}

// playedLists returns the lists in which play has put other items where the edit's were.
// Undo and redo change those in the blueprint alone.
func (e Edit) playedLists(b *tree.Batch, undoing bool) map[list]bool {
	played := map[list]bool{}
	for _, step := range e {
		s, l := listOf(step)
		if s == nil || played[l] || s.scope != BothStates && s.scope != BlueprintOnly {
			continue
		}
		b.Touch(s.node)
		current, designed := s.node.Rec, b.Tree().Record(s.node, tree.Blueprint)
		differsFrom := func(earlier *store.Record) bool {
			return current.Displaces(earlier, s.slot) || undoing && s.addsItem && current.Restates(earlier, s.slot)
		}
		played[l] = differsFrom(designed) && (s.left == nil || differsFrom(s.left))
	}
	return played
}

// undoAroundPlay is undo for an edit after which play may have gone on.
func (e Edit) undoAroundPlay(b *tree.Batch) {
	played := e.playedLists(b, true)
	for _, step := range slices.Backward(e) {
		if s, l := listOf(step); played[l] {
			s.inBlueprintAlone(b, s.Undo)
		} else {
			step.Undo(b)
		}
	}
	e.noteLists(played)
}

func (e Edit) redoAroundPlay(b *tree.Batch) {
	played := e.playedLists(b, false)
	for _, step := range e {
		if s, l := listOf(step); played[l] {
			s.inBlueprintAlone(b, s.Do)
		} else {
			step.Do(b)
		}
	}
	e.noteLists(played)
}

// noteLists remembers how the edit has left its lists, but for those that it has passed over.
func (e Edit) noteLists(passedOver map[list]bool) {
	for _, step := range e {
		if s, l := listOf(step); passedOver[l] {
			s.left = nil
		} else if s != nil {
			s.left = s.node.Rec.Snapshot()
		}
	}
}

func (s *setValue) inBlueprintAlone(b *tree.Batch, run func(*tree.Batch)) {
	scope := s.scope
	if scope == CurrentOnly {
		return
	}
	s.scope = BlueprintOnly
	run(b)
	s.scope = scope
}
