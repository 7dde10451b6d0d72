package check

import (
	"errors"
	"fmt"
	"maps"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// scripts checks the addresses in a project's Lua. Nothing says which level a
// script runs in, so each address is judged by the level that suits it best.
type scripts struct {
	calls   []call
	strings map[string]bool
	// objects has every level's object names, and best each call's verdict so far.
	objects map[string]bool
	best    []verdict
	levels  int
	broken  bool
	faults  report.Collector
}

type call struct {
	game.Call
	parsed address.Address
}

// fit says how far an address gets in a level.
type fit uint8

const (
	noObject fit = iota
	severalObjects
	noProperty
	doubtful
	sound
)

type verdict struct {
	call    int
	fit     fit
	code    diag.Code
	message string
}

func (c *checker) readScripts(files []game.File) {
	s := &scripts{strings: map[string]bool{}, objects: map[string]bool{}}
	type read struct {
		game.Lua
		err error
	}
	game.Each(c.project, files, func(f game.File) read {
		lua, err := game.ReadScript(f.Path)
		return read{lua, err}
	}, func(f game.File, r read) {
		c.checked[c.ids.Of(f.Path)], c.problems = true, append(c.problems, game.Problems(f.Path, r.err)...)
		for _, text := range r.Strings {
			s.strings[text] = true
		}
		for _, one := range r.Calls {
			if _, _, err := level.SplitAddress(one.Address); err != nil {
				s.faults.Addf(one.Pos, diag.Warning, diag.UnknownObject, "%v", err)
				continue
			}
			parsed, _ := address.Parse(one.Address)
			s.calls = append(s.calls, call{one, parsed})
		}
	})
	s.best, c.scripts = make([]verdict, len(s.calls)), s
}

// try returns the verdicts on the addresses that find an object in a level, and
// the level's object names.
func (s *scripts) try(lvl *level.Level) (verdicts []verdict, objects []string) {
	if len(s.calls) == 0 {
		return nil, nil
	}
	has := map[string]bool{}
	for o := range lvl.All() {
		if name := o.Properties().String("name"); name != "" && !has[names.Fold(name)] {
			has[names.Fold(name)], objects = true, append(objects, name)
		}
	}
	for i, c := range s.calls {
		// A search that fails is slow, since it looks for a suggestion.
		if first := c.parsed.Steps[0]; c.parsed.Absolute || first.Index > 0 || has[names.Fold(first.Text)] {
			v := c.judge(lvl)
			v.call = i
			verdicts = append(verdicts, v)
		}
	}
	return verdicts, objects
}

func (c call) judge(lvl *level.Level) verdict {
	object, property, _ := level.SplitAddress(c.Address)
	o, err := lvl.Find(object)
	if errors.Is(err, level.ErrAmbiguous) {
		return verdict{fit: severalObjects, code: diag.UnknownObject, message: fmt.Sprintf("in %s: %v", lvl.Name(), err)}
	} else if err != nil {
		return verdict{}
	}
	v, err := bag.Lookup(o, property)
	doubt := func(code diag.Code, format string, args ...any) verdict {
		return verdict{fit: doubtful, code: code, message: c.Address + ": " + fmt.Sprintf(format, args...)}
	}
	switch {
	case err != nil && c.Sets && lvl.Info(o).Open:
	case err != nil:
		return verdict{fit: noProperty, code: diag.UnknownProperty, message: err.Error()}
	case !names.Alike(v.Name, property):
		return doubt(diag.FormerName, "%s is the former name of %s", report.Quote(property), report.Quote(v.Name))
	case c.Sets && v.Flags&classdef.ReadOnly != 0:
		return doubt(diag.BadValue, "%v", level.ErrReadOnly)
	case c.HasValue && v.Property != nil && v.Property.Check(c.Value) != nil:
		return doubt(diag.BadValue, "%v", v.Property.Check(c.Value))
	case c.HasValue && v.Name == "template" && c.Value != "" && lvl.Templates().Find(c.Value) == nil:
		return doubt(diag.UnknownTemplate, "unknown template %s%s", report.Quote(c.Value), diag.DidYouMean(c.Value, lvl.Templates().Names()))
	}
	return verdict{fit: sound}
}

func (s *scripts) weigh(o outcome) {
	s.levels, s.broken = s.levels+1, s.broken || o.broken
	for _, name := range o.objects {
		s.objects[name] = true
	}
	for _, v := range o.verdicts {
		if v.fit > s.best[v.call].fit {
			s.best[v.call] = v
		}
	}
}

func (s *scripts) problems() diag.List {
	if s.levels == 0 && len(s.calls) > 0 {
		s.faults.Addf(diag.Position{File: s.calls[0].Pos.File}, diag.Note, diag.Unused, "addresses are checked against levels; give those as well")
		return s.faults.List()
	}
	for i, c := range s.calls {
		last := c.parsed.Steps[len(c.parsed.Steps)-1].Text
		switch v := s.best[i]; {
		case v.fit == sound:
		case v.fit != noObject:
			s.faults.Addf(c.Pos, diag.Warning, v.code, "%s", v.message)
		case s.strings[last] && !s.objects[last]: // a script may spawn an object of that name
		case s.faults.Admit(diag.Warning, diag.UnknownObject):
			object, _, _ := level.SplitAddress(c.Address)
			message := "no level has an object " + report.Quote(object)
			if s.broken {
				message = "no level that loads has an object " + report.Quote(object)
			}
			if !s.objects[last] {
				message += diag.DidYouMean(last, maps.Keys(s.objects))
			}
			s.faults.Append(diag.Diagnostic{Pos: c.Pos, Severity: diag.Warning, Code: diag.UnknownObject, Message: message})
		}
	}
	return s.faults.List()
}
