package classdef

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// property adds the property that an element declares.
func (r *reader) property(b *Builder, e *xmlsrc.Element) {
	if isSingleRecord(e) {
		r.singleRecord(b, e)
		return
	}
	p, inherited := b.start(nameOf(e))
	// What is inherited is checked again, so it counts towards the limit.
	if r.total += len(p.choices) + len(p.former) + len(p.text)/8; r.total > mostInherited {
		r.fail(e.Pos(), diag.Limit, "classes inherit more than the limit of %d properties and their parts", mostInherited)
		return
	}
	p.pos = e.Pos()
	defaultPos, ok := r.settings(b, p, e)
	e.WantEmpty(&r.problems)
	if !ok {
		return
	}
	if err := b.finish(p); errors.Is(err, errReserved) {
		r.problems.Addf(e.Pos(), diag.Warning, diag.Unused, "%v", b.blame(p.name, err))
		return
	} else if err != nil {
		r.fail(e.Pos(), diag.BadDeclaration, "%v", b.blame(p.name, err))
		return
	}
	if defaultPos.Line == 0 {
		if defaultPos = p.pos; !inherited && p.kind == Enum {
			p.text = p.choices[0]
		} else if !inherited {
			p.text = p.kind.zero()
		}
	}
	if err := p.Check(p.text); err != nil {
		r.problems.Addf(defaultPos, diag.Warning, diag.BadValue, "%v", b.blame(p.name, fmt.Errorf("its default %w", err)))
	}
	if first, seen := r.spellings[names.Fold(p.name)]; !seen {
		r.spellings[names.Fold(p.name)] = p.name
	} else if other := b.class.Property(first); !inherited && other != nil && other != p {
		r.problems.Addf(p.pos, diag.Note, diag.Spelling, "property %s differs from %s only in letter case, and is another property", report.Quote(p.name), report.Quote(first))
	}
}

// settings applies an element's attributes, and returns the place of its default.
func (r *reader) settings(b *Builder, p *Property, e *xmlsrc.Element) (defaultPos diag.Position, ok bool) {
	list := e.Settings(&r.problems)
	// The type goes first, since it says how the others are read.
	if i := slices.IndexFunc(list, func(s xmlsrc.Setting) bool { return strings.EqualFold(s.Name, "type") }); i > 0 {
		list = slices.Concat(list[i:i+1], list[:i], list[i+1:])
	}
	ok = true
	for _, s := range list {
		switch key := strings.ToLower(s.Name); {
		case key == "name":
		case key == "default":
			p.text, defaultPos = s.Value, s.Pos
		case key == "of" && strings.TrimSpace(s.Value) == "":
			p.of = nil
		case key == "of":
			Of(r.recordNamed(s)).apply(p)
			ok = ok && p.of != nil
		case !slices.Contains(settingNames, key):
			r.ignore(s, append([]string{"name", "default", "of"}, settingNames...)...)
		default:
			if err := p.set(key, s.Value); err != nil {
				r.fail(s.Pos, diag.BadDeclaration, "%v", b.blame(p.name, err))
				ok = false
			}
		}
	}
	return defaultPos, ok
}
