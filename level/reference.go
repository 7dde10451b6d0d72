package level

import (
	"fmt"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
)

// Ref returns the object that a property of o names, by name or by address. Of
// several with that name it is the nearest, and one in the same instance first.
// An empty property, or a nil o, gives nil; so does a dangling one, with a warning.
//
// A property that was Set to an object stays on it whatever play spawns, removes
// or renames, and gives nil once it is removed.
func Ref(o Object, property string) Object {
	l := Of(o)
	if l == nil {
		return nil
	}
	r := recordOf(o)
	text := o.Properties().String(property)
	found, dangles := l.scene.ref(r, property, text)
	if len(found) == 1 {
		return objectOf(found[0])
	}
	if dangles {
		l.reporter.Once(r.Table().Class.Name(), property, "dangling", func() diag.Diagnostic {
			message := r.Blame(property, l.scene.dangling(text, found)).Error()
			return diag.Diagnostic{Pos: r.Where(property), Severity: diag.Warning, Code: diag.UnknownObject, Message: message}
		})
	}
	return nil
}

// ReadRef is the quiet form of [Ref]: it returns the error instead of warning.
func ReadRef(o Object, property string) (Object, error) {
	l := Of(o)
	if l == nil {
		return nil, fmt.Errorf("%w: the object that refers is in no level", ErrNotFound)
	}
	r := recordOf(o)
	text, err := r.TextOf(property)
	if err != nil {
		return nil, err
	}
	found, dangles := l.scene.ref(r, property, text)
	if len(found) == 1 {
		return objectOf(found[0]), nil
	} else if dangles {
		err = l.scene.dangling(text, found)
	}
	return nil, err
}

func (s *scene) ref(r *store.Record, property, text string) (found []*node, dangles bool) {
	if target, pinned := s.level.pins.get(r, property); target != nil {
		return []*node{target}, false
	} else if pinned || strings.TrimSpace(text) == "" {
		return nil, false
	}
	found = s.now().referents(r.Node(), text, inPrefab(r, property))
	return found, len(found) != 1
}

func (s *scene) dangling(text string, found []*node) error {
	if len(found) > 0 {
		return s.single(text, found)
	}
	return &missingError{report.Quote(text), text, s.knownNames()}
}

// referenceSlots returns the slots of each table that are declared as references.
func (s *scene) referenceSlots() map[*store.Table][]store.Slot {
	slots := map[*store.Table][]store.Slot{}
	for _, k := range s.byClass {
		for slot := store.Slot(0); k.table.Declares(slot); slot++ {
			if p := k.table.Property(slot); p != nil && p.Kind() == classdef.Ref {
				slots[k.table] = append(slots[k.table], slot)
			}
		}
	}
	return slots
}
