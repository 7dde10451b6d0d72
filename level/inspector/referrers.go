package inspector

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
)

type referrersRequest struct {
	window
	Object target `json:"object"`
}

type referrersAnswer struct {
	Count     int        `json:"count"`
	Referrers []referrer `json:"referrers"`
}

// referrer is an object, and its property that leads to another.
type referrer struct {
	object
	Property string `json:"property"`
	By       way    `json:"by"`
}

// way is how one object refers to another.
type way string

const (
	byRef       way = "ref"       // a property of that kind
	byName      way = "name"      // an untyped one that has the name
	byListItem  way = "list"      // an item of a list
	byID        way = "id"        // an id of the format's own
	byOverride  way = "override"  // an instance changes that property of the object
	byParameter way = "parameter" // an instance's parameter sets one of the object's properties
)

// mention is a referrer that is not worded yet.
type mention struct {
	from     level.Object
	property string
	by       way
}

func recordOf(o level.Object) *store.Record { return (*store.Record)(o.Properties()) }

func (s *session) referrers(r referrersRequest) (staged, error) {
	o, err := s.resolve(r.Object)
	if err != nil {
		return nil, err
	}
	if err := r.check(); err != nil {
		return nil, err
	}
	to, found, all := newReferent(s.level, o), s.instancesChanging(o), s.everything()
	return func(inFrame nextFrame) (any, error) {
		err := s.scan(inFrame, all, func(l listed) {
			for v := range bag.List(l.object) {
				if by := to.wayFrom(l.object, v); by != "" {
					found = append(found, mention{l.object, v.Name, by})
				}
			}
		})
		answer := referrersAnswer{len(found), []referrer{}}
		if err != nil || len(found) == 0 {
			return answer, err
		}
		err = inFrame(func() {
			for _, m := range inWindow(r.window, found) {
				if s.mirror.present(m.from) {
					answer.Referrers = append(answer.Referrers, referrer{s.identify(m.from), m.property, m.by})
				}
			}
		})
		return answer, err
	}, nil
}

// referent is an object, with the texts by which others may know it.
type referent struct {
	level     *level.Level
	object    level.Object
	name, key string
}

func newReferent(lvl *level.Level, o level.Object) *referent {
	to := &referent{level: lvl, object: o, name: o.Properties().String("name")}
	if keyed, ok := recordOf(o).Table().Host.(refs.Keyed); ok {
		to.key = keyed.KeyOf(recordOf(o))
	}
	return to
}

// wayFrom returns "" for a value that doesn't lead to the referent.
func (to *referent) wayFrom(from level.Object, v bag.Value) way {
	switch {
	case v.Text == "" || v.Name == "name" || v.Name == "template" || store.IsIdentity(v.Name):
	case v.Kind == classdef.Ref:
		if to.isGivenBy(from, v) {
			return byRef
		}
	case v.Kind == classdef.List && to.isAmong(v.Text):
		return byListItem
	case to.key != "" && strings.Contains(v.Text, to.key) && to.isKeyedBy(from, v):
		return byID
	case v.Kind == classdef.Untyped && !to.is(from) && to.mayBeCalled(v.Text) && to.isGivenBy(from, v):
		return byName
	}
	return ""
}

func (to *referent) is(o level.Object) bool {
	return o != nil && o.Properties() == to.object.Properties()
}

// isGivenBy also knows the object in a catalogue that is the level's own file, loaded apart.
func (to *referent) isGivenBy(from level.Object, v bag.Value) bool {
	found, _ := level.ReadRef(from, v.Name) // what dangles refers to nothing
	if found == nil || level.Of(found) == to.level {
		return to.is(found)
	}
	catalogue := level.Of(found)
	return catalogue.Name() == to.level.Name() && to.name != "" && found.Properties().String("name") == to.name
}

// mayBeCalled reports whether a text ends in the referent's name, as an address of it would.
func (to *referent) mayBeCalled(text string) bool {
	last := text[strings.LastIndexByte(text, '/')+1:]
	return to.name != "" && (len(last) == len(to.name) && names.Alike(last, to.name) || text == to.name)
}

func (to *referent) isAmong(list string) bool {
	items, _ := classdef.Parse[[]string](list) // what is no list has no items
	return slices.ContainsFunc(items, func(item string) bool {
		if !to.mayBeCalled(item) && !strings.HasSuffix(item, "]") {
			return false
		} else if item == to.name {
			return true
		}
		found, _ := to.level.FindAll(item) // nor does what is no address name anything
		return slices.ContainsFunc(found, to.is)
	})
}

func (to *referent) isKeyedBy(from level.Object, v bag.Value) bool {
	keys, _ := classdef.Parse[[]string](v.Text) // what is no list has no keys
	keyed, ok := recordOf(from).Table().Host.(refs.Keyed)
	return ok && slices.Contains(keys, to.key) && keyed.RefersByKey(recordOf(from), v.Name)
}

// instancesChanging returns the overrides and parameters that are aimed at an object of a prefab.
func (s *session) instancesChanging(o level.Object) []mention {
	var found []mention
	for above := o; s.level.Info(above).InPrefab; {
		above = s.level.Parent(above)
		if !prefab.IsInstance(above.Properties().Class().Name()) {
			continue
		}
		for _, property := range s.overridden(o, above) {
			found = append(found, mention{above, property, byOverride})
		}
		for n, setter := range prefab.SettersIn(recordOf(above).Node()) {
			if m := (mention{above, setter.Parameter, byParameter}); n.Rec == recordOf(o) && !slices.Contains(found, m) {
				found = append(found, m)
			}
		}
	}
	return found
}

// overridden returns the properties of a prefab's object that an instance above it sets or unsets.
func (s *session) overridden(o, instance level.Object) []string {
	var properties []string
	inLevel, file := !s.level.Info(instance).InPrefab, s.level.Info(instance).Pos.File
	if !inLevel && file == s.level.Info(o).Pos.File {
		return nil // the object is the instance's own child
	}
	r := recordOf(o)
	for v := range s.designed(o) {
		slot, _ := r.Table().Find(v.Name)
		if prefab.IsPassed(r, slot) && v.Layer != bag.Override {
			continue
		}
		origins, _ := bag.Explain(o, v.Name) // an item that play has removed has none
		isItsOwn := func(from bag.Origin) bool { return from.Layer == bag.Prefab && from.Pos.File == file }
		if inLevel && v.Layer == bag.Override || !inLevel && slices.ContainsFunc(origins, isItsOwn) {
			properties = append(properties, v.Name)
		}
	}
	for slot, own := range r.Overrides() {
		if inLevel && own.State == store.Masked {
			properties = append(properties, r.Table().Name(slot))
		}
	}
	return properties
}
