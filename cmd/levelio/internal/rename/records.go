package rename

import (
	"strings"

	"github.com/propbag/propbag/cmd/levelio/internal/game"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/partname"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// refusesRecords refuses a rename that concerns records, and reports whether it has. Their
// parts stand in files under many names, which would not follow the declaration.
func (r *propertyEditor) refusesRecords(d *document, s *game.Setup) bool {
	const advice = `rename doesn't rewrite the parts of records; change the name in this file and add was=%s, which keeps every value`
	for _, e := range d.root.Children {
		name := setting(e, "name")
		switch {
		case name == nil:
		case is(e, "record") && names.Alike(name.Text, r.Class) && s.Class(r.Class) == nil:
			d.problems.Addf(e.Pos, diag.Error, diag.BadDeclaration, advice, report.Quote(r.Old))
			return true
		case is(e, "class") && r.isRelated(name.Text, s):
			if holder := holderOf(e, r.Old); holder != nil {
				d.problems.Addf(holder.Pos, diag.Error, diag.BadDeclaration, advice, report.Quote(r.Old[strings.LastIndexByte(r.Old, '.')+1:]))
				return true
			}
			if holder := holderOf(e, r.New); holder != nil {
				d.collide(holder.Pos, "%s belongs to a property of %s that holds records", report.Quote(r.New), name.Text)
				return true
			}
		}
	}
	return false
}

// isRelated reports whether a class is of the request's family, or is a base of it.
func (r *propertyEditor) isRelated(class string, s *game.Setup) bool {
	base, other := s.Class(r.Class), s.Class(class)
	return r.inFamily(class, s) || base != nil && other != nil && base.Is(other.Name())
}

// holderOf returns the declaration in a class that holds records, and is a property or has it as a part.
func holderOf(class *level.Element, property string) *level.Element {
	for _, e := range class.Children {
		name, of := setting(e, "name"), setting(e, "of")
		if !is(e, "property") || name == nil || of == nil || strings.TrimSpace(of.Text) == "" {
			continue
		}
		if _, isPart := partname.BelowAlike(property, strings.TrimSpace(name.Text)); isPart || names.Alike(property, name.Text) {
			return e
		}
	}
	return nil
}
