package inspector

import (
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/level"
)

// after follows whatever may have changed the unsaved edits.
func (s *session) after(err error) (status, error) {
	s.keeper.behind, s.labels = true, nil
	s.lead()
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
func (s *session) editEach(r propertyRequest, gesture string, change func(*retouch, level.Object, string) error) (status, error) {
	objects, err := s.resolveAll(r.Object)
	if err != nil {
		return status{}, err
	} else if r.Property == "" {
		return status{}, errNoProperty
	}
	st, err := s.edit(gesture, func(e *retouch) error {
		for _, o := range objects {
			if err := change(e, o, r.Property); err != nil && len(objects) > 1 {
				return fmt.Errorf("%s: %w", s.level.Path(o), err)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil || !slices.ContainsFunc(objects, func(o level.Object) bool { return namesPrefab(o, r.Property) }) {
		return st, err
	}
	s.reloads.try() // which brings in the other prefab's objects
	return s.after(nil)
}

func namesPrefab(o level.Object, property string) bool {
	return strings.EqualFold(property, prefab.FileAttr) && prefab.IsInstance(o.Properties().Class().Name())
}

type setRequest struct {
	propertyRequest
	Value     *literal `json:"value"`
	Component *int     `json:"component"`
	Target    target   `json:"target"`
	Gesture   string   `json:"gesture"`
	New       bool     `json:"new"`
}

func (s *session) set(r setRequest) (status, error) {
	referent, err := s.resolveOr(r.Target, nil)
	if err != nil {
		return status{}, err
	} else if (referent == nil) == (r.Value == nil) {
		return status{}, badRequest(`give either "value" or "target"`)
	}
	if o := s.knownElsewhere(r); o != nil {
		return s.renameObject(o, string(*r.Value))
	}
	return s.editEach(r.propertyRequest, r.Gesture, func(e *retouch, o level.Object, name string) error {
		if r.New {
			if err := refuseExisting(o, name); err != nil {
				return err
			}
		}
		switch {
		case referent != nil:
			return e.Set(o, name, referent)
		case r.Component == nil:
			return e.Set(o, name, string(*r.Value))
		}
		delete(e.starts, valueKey{o.Properties(), name}) // the gesture may have set another component
		return e.rewrite(o, name, func(f *field) error { return f.replace(*r.Component, string(*r.Value)) })
	})
}

func refuseExisting(o level.Object, name string) error {
	for v := range bag.List(o) {
		if strings.EqualFold(v.Name, name) {
			return fmt.Errorf("there is already a property %.60q, which is %.60q", v.Name, v.Text)
		}
	}
	return nil
}

func (s *session) unset(r propertyRequest) (status, error) {
	objects, _ := s.resolveAll(r.Object) // editEach reports
	// Unsetting a prefab's value hides it, which is not what reverting others means.
	overridden := false
	for _, o := range objects {
		overridden = overridden || layerOf(o, r.Property) == bag.Override
	}
	return s.editEach(r, "", func(e *retouch, o level.Object, name string) error {
		if overridden && layerOf(o, name) == bag.Prefab {
			return nil
		}
		return e.Unset(o, name)
	})
}

func (s *session) inherit(r propertyRequest) (status, error) {
	return s.editEach(r, "", (*retouch).Inherit)
}

// unplay takes back what play has done to one property, and leaves the blueprint as it is.
func (s *session) unplay(r propertyRequest) (status, error) {
	return s.editEach(r, "", func(e *retouch, o level.Object, name string) error {
		played, err := bag.Lookup(o, name)
		if err != nil {
			return err
		}
		switch designed, _ := s.designedValue(o, played); {
		case designed.Text == played.Text && designed.Layer == played.Layer:
			return nil
		case designed.Layer == bag.Override:
			return e.Set(o, name, designed.Text)
		}
		return e.Unset(o, name)
	})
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
	push := map[string]func(*retouch, level.Object, string) error{"template": (*retouch).PushToTemplate, "prefab": (*retouch).PushToPrefab}[r.To]
	if push == nil {
		return status{}, badRequest(`"to" must be "template" or "prefab"`)
	}
	return s.editEach(r.propertyRequest, "", func(e *retouch, o level.Object, name string) error {
		if err := e.setPlayAside(o, name); err != nil {
			return err
		}
		return push(e, o, name)
	})
}

func (s *session) reset(none) (status, error) {
	s.level.Reset()
	return s.status(none{})
}
