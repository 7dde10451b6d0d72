package rename

import (
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
)

// givenValue is what one layer says under a name that the rename will make the new one.
type givenValue struct {
	store.Origin
	slot store.Slot
	age  age
}

// refuseLayers refuses an object whose element, overrides, prefabs and template have two
// properties that would become one, so that a value would be lost.
func (r *propertyEditor) refuseLayers(d *levelDocument) {
	if d.loaded == nil { // a file of Tiled's types has no objects
		return
	}
	slots, reported := map[*store.Table][]store.Slot{}, map[diag.Position]bool{}
	for n := range game.HostOf(d.loaded).Loader().Tree().Root().Walk(0) {
		t := n.Rec.Table()
		if _, known := slots[t]; !known {
			slots[t] = r.concernedSlots(t, d.setup)
		}
		if len(slots[t]) < 2 || d.problems.List().Err() != nil {
			continue
		}
		a, b, found := clash(r.givenValues(n.Rec, slots[t], d.setup))
		if !found || reported[b.Pos] {
			continue
		}
		reported[b.Pos] = true
		const both = "this %s has both %s here and %s at %v"
		args := []any{n.Class(), report.Quote(t.Name(b.slot)), report.Quote(t.Name(a.slot)), a.Pos}
		// Where the class declares one of the names, the other has no effect. It is a slip,
		// or what an interrupted rename has left.
		isDeclared := t.Property(a.slot) != nil || t.Property(b.slot) != nil
		switch {
		case r.Merge, isDeclared && (a.Source == store.FromTemplate || b.Source == store.FromTemplate):
			d.problems.Addf(b.Pos, diag.Warning, diag.Repeated, both+"; they become one, and the higher layer wins", args...)
		default:
			d.collide(b.Pos, both+"; delete one, or give --merge to let the higher layer win", args...)
		}
	}
}

// concernedSlots returns a class's slots that have either name.
func (r *propertyEditor) concernedSlots(t *store.Table, s *game.Setup) []store.Slot {
	var slots []store.Slot
	for slot := store.Slot(0); int(slot) < t.Len(); slot++ {
		if class := t.Class.Name(); r.inFamily(class, s) && r.age(class, t.Name(slot), s) != neither {
			slots = append(slots, slot)
		}
	}
	return slots
}

func (r *propertyEditor) givenValues(record *store.Record, slots []store.Slot, s *game.Setup) []givenValue {
	var values []givenValue
	t := record.Table()
	for _, slot := range slots {
		for _, from := range record.Origins(slot) {
			if from.Source != store.FromClass && from.State == store.Present {
				values = append(values, givenValue{from, slot, r.age(t.Class.Name(), t.Name(slot), s)})
			}
		}
	}
	// A template keeps the old key beside the new one for other classes, and then has one value.
	inTemplate := slices.DeleteFunc(slices.Clone(values), func(v givenValue) bool { return v.Source != store.FromTemplate })
	if len(inTemplate) == 2 && inTemplate[0].Text == inTemplate[1].Text {
		return slices.DeleteFunc(values, func(v givenValue) bool { return v.Source == store.FromTemplate })
	}
	return values
}

// clash returns a value under the old name, and one of another property.
func clash(values []givenValue) (old, other givenValue, found bool) {
	for _, a := range values {
		for _, b := range values {
			if a.age == isOld && a.slot != b.slot {
				return a, b, true
			}
		}
	}
	return old, other, false
}
