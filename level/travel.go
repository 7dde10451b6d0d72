package level

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/travel"
)

// Bring moves objects, with all below them, from another level into this one. They must all come
// from the same level, and become the last children of parent, or with nil of the root. They
// keep their Go pointers, their values and their references to each other. A reference to an
// object that stays behind or is gone is cleared. After an error nothing has moved.
//
// They count as removed in the other level, and as spawned in this one. The other level's sinks
// hear that they have gone, and then their hooks run with [bag.ByRestore].
func (l *Level) Bring(parent Object, travellers ...Object) error {
	p, err := l.nodeOf(cmp.Or(parent, l.Root()))
	if err != nil || len(travellers) == 0 {
		return err
	}
	from := Of(travellers[0])
	switch {
	case from == nil:
		return fmt.Errorf("the object that is to travel is in no level: %w", ErrNotFound)
	case from == l:
		return errors.New("the object that is to travel is in this level already")
	case from.blueprint.editing || l.blueprint.editing:
		return errEditing
	}
	_ = from.sync() // a field that has no text goes back to its property
	tops := make([]*node, len(travellers))
	for i, o := range travellers {
		if tops[i], err = from.removable(o); err != nil {
			return err
		}
	}
	plan, err := travel.NewPlan(travel.Level{Loader: from.loader, Pins: &from.pins}, tops, travel.Level{Loader: l.loader, Pins: &l.pins}, p)
	if err != nil {
		return err
	}
	outcome := plan.CarryOut()
	from.relink()
	l.audience.expect(outcome.Came)
	from.relink()
	from.audience.reportDeparture(outcome.Left, outcome.Came)
	from.tree.Sweep()
	l.appear(outcome.Came, store.ByRestore)
	return nil
}
