package inspector

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

// edit runs a transaction, and answers with the status after it.
func (s *session) edit(gesture string, change func(*level.Edit) error) (status, error) {
	return s.after(s.level.Blueprint().Edit(gesture, change))
}

func (s *session) after(err error) (status, error) {
	if err != nil {
		return status{}, err
	}
	return s.status(none{})
}

type propertyRequest struct {
	Object   targets `json:"object"`
	Property string  `json:"property"`
}

// editEach changes one property of some objects, or of none of them.
func (s *session) editEach(r propertyRequest, gesture string, change func(*level.Edit, level.Object, string) error) (status, error) {
	objects, err := s.resolveAll(r.Object)
	if err != nil {
		return status{}, err
	} else if r.Property == "" {
		return status{}, errNoProperty
	}
	return s.edit(gesture, func(e *level.Edit) error {
		for _, o := range objects {
			if err := change(e, o, r.Property); err != nil && len(objects) > 1 {
				return fmt.Errorf("%s: %w", s.level.Path(o), err)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
}

type setRequest struct {
	propertyRequest
	Value     *literal `json:"value"`
	Component *int     `json:"component"`
	Target    target   `json:"target"`
	Gesture   string   `json:"gesture"`
}

func (s *session) set(r setRequest) (status, error) {
	referent, err := s.resolveOr(r.Target, nil)
	if err != nil {
		return status{}, err
	} else if (referent == nil) == (r.Value == nil) {
		return status{}, badRequest(`give either "value" or "target"`)
	}
	return s.editEach(r.propertyRequest, r.Gesture, func(e *level.Edit, o level.Object, name string) error {
		if referent != nil {
			return e.Set(o, name, referent)
		} else if r.Component == nil {
			return e.Set(o, name, string(*r.Value))
		}
		v, err := bag.Lookup(o, name)
		if err != nil {
			return err
		}
		f := fieldOf(v)
		if err := f.replace(*r.Component, string(*r.Value)); err != nil {
			return err
		}
		return e.Set(o, name, f.text)
	})
}

func (s *session) unset(r propertyRequest) (status, error) {
	objects, _ := s.resolveAll(r.Object) // editEach reports
	// Unsetting a prefab's value hides it, which is not what reverting others means.
	overridden := false
	for _, o := range objects {
		overridden = overridden || layerOf(o, r.Property) == bag.Override
	}
	return s.editEach(r, "", func(e *level.Edit, o level.Object, name string) error {
		if overridden && layerOf(o, name) == bag.Prefab {
			return nil
		}
		return e.Unset(o, name)
	})
}

func (s *session) inherit(r propertyRequest) (status, error) {
	return s.editEach(r, "", (*level.Edit).Inherit)
}

func layerOf(o level.Object, name string) bag.Layer {
	v, _ := bag.Lookup(o, name)
	return v.Layer
}

type pushRequest struct {
	propertyRequest
	To string `json:"to"`
}

func (s *session) push(r pushRequest) (status, error) {
	switch r.To {
	case "template":
		return s.editEach(r.propertyRequest, "", (*level.Edit).PushToTemplate)
	case "prefab":
		return s.editEach(r.propertyRequest, "", (*level.Edit).PushToPrefab)
	}
	return status{}, badRequest(`"to" must be "template" or "prefab"`)
}

type placeRequest struct {
	Places []struct {
		Object target `json:"object"`
		// Position is in the terms of a shape. An axis that is nil stays.
		Position [3]*float64 `json:"position"`
	} `json:"places"`
	Gesture string `json:"gesture"`
}

// place is a drag in the view.
func (s *session) place(r placeRequest) (status, error) {
	return s.edit(r.Gesture, func(e *level.Edit) error {
		for _, p := range r.Places {
			o, err := s.resolve(p.Object)
			if err == nil {
				err = placeAt(e, o, p.Position)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func placeAt(e *level.Edit, o level.Object, position [3]*float64) error {
	l := lookOf(o)
	axes, before := l.axes(), l
	if axes[0] == nil {
		return errors.New("the object has no position")
	}
	for i, c := range axes {
		if c == nil || position[i] == nil {
			continue
		}
		f, to := &l[c.role], *position[i]
		if c.role == columnRole || c.role == rowRole || f.kind == classdef.Int || f.kind == classdef.Uint {
			to = float64(int64(math.Round(to)))
		}
		parts, _ := f.parts()
		if c.component >= len(parts) || f.numbers()[c.component] == to {
			continue
		}
		number := strconv.FormatFloat(to, 'f', -1, 64)
		if strings.Contains(parts[c.component], ".") && !strings.Contains(number, ".") && f.declaration == nil {
			number += ".0" // it stays a number with decimals to whoever infers its kind
		}
		if err := f.replace(c.component, number); err != nil {
			return err
		}
	}
	for r, f := range l {
		if f.text != before[r].text {
			if err := e.Set(o, f.name, f.text); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *session) undo(none) (status, error) { return s.step(s.level.Blueprint().Undo(), "undo") }
func (s *session) redo(none) (status, error) { return s.step(s.level.Blueprint().Redo(), "redo") }

func (s *session) step(done bool, verb string) (status, error) {
	if !done {
		return status{}, errors.New("there is nothing to " + verb)
	}
	return s.status(none{})
}

func (s *session) reset(none) (status, error) {
	s.level.Reset()
	return s.status(none{})
}
