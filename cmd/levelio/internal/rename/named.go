package rename

import (
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/cmd/levelio/internal/rewrite"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/level"
)

// namedObject is an object whose name and former names are read and written.
type namedObject struct {
	loader *load.Loader
	node   *tree.Node
}

func objectIn(lvl *level.Level, o level.Object) namedObject {
	return namedObject{game.HostOf(lvl).Loader(), (*store.Record)(o.Properties()).Node()}
}

func (o namedObject) pos() diag.Position { return o.loader.ElementOf(o.node).Start() }

func (o namedObject) readFormerNames() ([]string, error) {
	return classdef.Parse[[]string](o.node.Rec.OwnText(store.FormerNames))
}

// formerNames takes a list that can't be read for an empty one, as a load does.
func (o namedObject) formerNames() []string {
	former, _ := o.readFormerNames()
	return former
}

// renamed returns the level's file with another name and other former names for the object.
func (o namedObject) renamed(name string, former []string) (rewrite.File, error) {
	refuse := func(err error) (rewrite.File, error) {
		return rewrite.File{}, report.Errorf(o.pos(), diag.Dropped, "this object can't be renamed: %v", err)
	}
	had, err := o.readFormerNames()
	if err != nil {
		return refuse(o.node.Rec.Blame(store.FormerNames, err))
	}
	list, err := classdef.Format(former)
	if err != nil {
		return refuse(err)
	}
	changes := []source.Change{o.change(store.NameSlot, name)}
	if !slices.Equal(had, former) {
		change := o.change(o.node.Rec.Table().Intern(store.FormerNames), list)
		if len(former) == 0 {
			change.Op = source.DeleteAttr
		}
		changes = append(changes, change)
	}
	file, err := rewrite.Revise(o.loader.Main(), changes)
	if err != nil {
		return refuse(err)
	}
	return file, nil
}

// change gives a slot a text under the attribute that has it now, however that is spelled.
func (o namedObject) change(slot store.Slot, text string) source.Change {
	push := o.loader.PlaceOf(o.node).PushOf(o.node.Rec.Table(), slot, text)
	return rewrite.Set(push.Tag, o.loader.Main().Document().Reader().Attrs(push.Tag), push.Name, push.Text)
}
