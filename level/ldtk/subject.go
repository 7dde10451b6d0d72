package ldtk

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// subject is an object that is being written.
type subject struct {
	class *class
	// blamed has the place for errors: the object's, or for a new one its layer's.
	blamed *level.Element
	// before and now have its own values. For a duplicate, before has the original's.
	before, now map[string]string
	// layer is nil unless it is an entity. Arrived is true if it wasn't in that layer before.
	layer   *layer
	arrived bool
}

// valuesOf returns an element's own values under the class's names. A reference into
// a level that was not read counts among them.
func (c *class) valuesOf(e *level.Element) map[string]string {
	values := map[string]string{}
	if e == nil {
		return values
	}
	for _, p := range e.Properties {
		if f := c.outsideOf(p.Name); f != nil && p.Name == f.property+outsideIID {
			values[f.property] = p.Text
		}
	}
	for _, p := range e.Properties {
		values[c.ownName(p.Name)] = p.Text
	}
	return values
}

// ownName returns the class's name for a property that the game may spell otherwise.
func (c *class) ownName(name string) string {
	if c.byProperty[name] != nil {
		return name
	}
	return cmp.Or(c.respelled[name], name)
}

func (s *subject) differs(name string) bool {
	before, had := s.before[name]
	now, has := s.now[name]
	return had != has || before != now
}

// refuseOthers returns an error for a change to anything but a field and some attributes.
func (s *subject) refuseOthers(writable ...string) error {
	all := slices.AppendSeq(slices.Collect(maps.Keys(s.now)), maps.Keys(s.before))
	slices.Sort(all)
	for _, name := range all {
		if !s.differs(name) || s.class.byProperty[name] != nil || slices.Contains(writable, name) || s.leftWithReference(name) {
			continue
		}
		_, had := s.before[name]
		switch {
		case name == "name" && s.layer != nil:
			return s.blame(name, errNamed)
		case name == "template":
			return s.blame(name, errors.New("LDtk has no place for a template"))
		case had, name == "name", slices.ContainsFunc(s.class.attributes, func(a attribute) bool { return a.name == name }):
			return s.blame(name, errors.New("it can be changed only in LDtk"))
		}
		hint := diag.DidYouMean(name, maps.Keys(s.class.byProperty))
		return s.blame(name, errors.New("the project defines no such field"+hint))
	}
	return nil
}

// leftWithReference reports whether a property described a reference into a level that was
// not read, and is gone with the rest of that description.
func (s *subject) leftWithReference(name string) bool {
	f := s.class.outsideOf(name)
	if f == nil {
		return false
	}
	_, hasIID := s.now[f.property+outsideIID]
	_, hasLevel := s.now[f.property+outsideLevel]
	return !hasIID && !hasLevel
}

var errNamed = errors.New("an entity of LDtk has no name but its iid")

func (s *subject) blame(property string, err error) error {
	return report.Errorf(s.blamed.Pos, diag.BadValue, "%s: %v", diag.Printable(s.class.name+"."+property), err)
}
