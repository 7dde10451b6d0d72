package load

// This file has what loads share: results that depend on nothing but the bytes of some files.

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/bridge"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/parsed"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/templates"
)

// These are keys of [Config.Parsed]: the names of files, joined.
type (
	classFiles    string
	templateFiles string
)

// contentOf returns the key and the inputs of what is made of some files.
func contentOf(files []*fileset.File) (key string, inputs []any) {
	var joined strings.Builder
	for _, f := range files {
		joined.WriteString(f.Name + "\x00")
		inputs = append(inputs, f.Loaded())
	}
	return joined.String(), inputs
}

type parsedClasses struct {
	classes  []*classdef.Class
	problems diag.List
}

// readClassFiles is set by package classdef.
var readClassFiles, _ = bridge.ReadClassFiles.(func([]bridge.ClassFile, ...*classdef.Class) ([]*classdef.Class, diag.List, error))

func (ld *Loader) parseClasses(files []*fileset.File, inGo []*classdef.Class) parsedClasses {
	key, inputs := contentOf(files)
	for _, class := range inGo {
		inputs = append(inputs, class)
	}
	return parsed.Get(ld.config.Parsed, classFiles(key), inputs, func() (parsedClasses, bool) {
		var given []bridge.ClassFile
		for _, f := range files {
			given = append(given, bridge.ClassFile{Name: f.Name, Data: []byte(f.Loaded())})
		}
		classes, list, _ := readClassFiles(given, inGo...)
		reportedAlready := func(d diag.Diagnostic) bool { return d.Code == diag.Encoding && d.Severity != diag.Error }
		return parsedClasses{classes, slices.DeleteFunc(list, reportedAlready)}, true
	})
}

type parsedTemplates struct {
	set      *templates.Set
	problems diag.List
}

// parseTemplates keeps to itself the templates that an edit has pushed a value into.
func (ld *Loader) parseTemplates() parsedTemplates {
	parse := func() (parsedTemplates, bool) {
		var problems report.Collector
		set := ld.defineTemplates(&problems)
		return parsedTemplates{set, problems.List()}, true
	}
	isOwn := func(f *fileset.File) bool { return f.HasPushes() || ld.dependent[f] }
	if slices.ContainsFunc(ld.templateFiles, isOwn) {
		own, _ := parse()
		return own
	}
	key, inputs := contentOf(ld.templateFiles)
	for _, f := range ld.templateFiles {
		inputs = append(inputs, ld.config.Files.FS.OverlayOf(f.Path))
	}
	return parsed.Get(ld.config.Parsed, templateFiles(key), inputs, parse)
}
