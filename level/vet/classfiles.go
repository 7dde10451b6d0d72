package vet

// This file reads class files. Those may extend Go's classes, and an overlay's may build on the
// game's, so one that fails alone needn't be broken.

import (
	"os"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/bridge"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
)

var readOverlaid, _ = bridge.ReadClassFiles.(func([]bridge.ClassFile, ...*classdef.Class) ([]*classdef.Class, diag.List, error))

// classFiles is what all of a game's class files declare.
type classFiles struct {
	// inGo has the names of the classes that the checked package knows from Go.
	inGo    []string
	classes []*classdef.Class
	// foreign has the classes that a file extends, and that neither the files nor inGo have.
	foreign []string
	exist   bool
	// problems says why files are broken.
	problems diag.List
}

func readClassFiles(files []game.File, inGo []string) *classFiles {
	c := &classFiles{inGo: inGo, exist: len(files) > 0}
	var all []bridge.ClassFile
	for _, f := range files {
		data, err := os.ReadFile(f.Path)
		if err != nil {
			c.problems = append(c.problems, game.Problems(f.Path, err)...)
			continue
		}
		all = append(all, bridge.ClassFile{Name: f.Path, Data: data})
	}
	for i, f := range all {
		c.add(f, slices.Delete(slices.Clone(all), i, i+1))
	}
	return c
}

// add reads a file alone if it stands alone, and otherwise as an overlay of one of the others.
func (c *classFiles) add(f bridge.ClassFile, others []bridge.ClassFile) {
	classes, foreign, problems := c.read(f)
	for _, base := range others {
		if len(problems) == 0 && len(foreign) == 0 {
			break
		}
		if overlaid, stillForeign, failed := c.read(base, f); len(failed) == 0 {
			isBetter := len(problems) > 0 || slices.ContainsFunc(foreign, func(name string) bool { return !slices.Contains(stillForeign, name) })
			if isBetter {
				classes, foreign, problems = overlaid, stillForeign, nil
			}
		}
	}
	c.classes, c.foreign, c.problems = append(c.classes, classes...), append(c.foreign, foreign...), append(c.problems, problems...)
}

// read lets empty classes stand in for Go's.
func (c *classFiles) read(files ...bridge.ClassFile) (classes []*classdef.Class, foreign []string, problems diag.List) {
	foreign = c.foreignParents(files)
	var standIns []*classdef.Class
	for _, name := range slices.Concat(c.inGo, foreign) {
		if class, err := classdef.New(nil, name, nil); err == nil {
			standIns = append(standIns, class)
		}
	}
	classes, list, _ := readOverlaid(files, standIns...)
	return classes, foreign, game.Errors(list)
}

func (c *classFiles) foreignParents(files []bridge.ClassFile) (parents []string) {
	declared := slices.Clone(c.inGo)
	for _, f := range files {
		root := xmlsrc.ParseBytes(f.Name, f.Data, new(report.Collector))
		if root == nil {
			continue
		}
		for _, e := range root.Children {
			if name, _ := e.Attr("name"); e.Is("class") {
				parent, _ := e.Attr("extends")
				declared, parents = append(declared, name), append(parents, strings.TrimSpace(parent))
			}
		}
	}
	return slices.DeleteFunc(parents, func(parent string) bool { return parent == "" || includes(declared, parent) })
}

func (c *classFiles) names() (list []string) {
	for _, class := range c.classes {
		list = append(list, class.Name())
	}
	return append(list, c.foreign...)
}
