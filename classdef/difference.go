package classdef

import (
	"fmt"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// difference describes the first way in which a file's class departs from Go's.
//
// A list of records that the file lacks is only a note, since a file that was
// exported before such fields were bound must still load strictly.
func difference(inGo, inFile *Class) (string, diag.Severity) {
	var lacking *Property
	for _, p := range inGo.all {
		if list := inGo.listAround(p.name); list != nil && inFile.Property(list.name) == nil {
			lacking = list
		} else if why := propertyDifference(p, inFile.Property(p.name)); why != "" {
			return why, diag.Warning
		}
	}
	for _, q := range inFile.all {
		p := inGo.Property(q.name)
		if p == nil {
			return "Go lacks property " + report.Quote(q.name), diag.Warning
		}
		if inGo.declared(q.name) != nil {
			continue
		}
		if why := propertyDifference(p, q); why != "" { // a default item that only the file gives
			return why, diag.Warning
		}
	}
	if ours, theirs := inGo.parentName(), inFile.parentName(); ours != theirs {
		return fmt.Sprintf("it extends %s in Go and %s in the file", ours, theirs), diag.Warning
	}
	if lacking != nil {
		return propertyDifference(lacking, nil), diag.Note
	}
	return "", diag.Note
}

func propertyDifference(inGo, inFile *Property) string {
	if inFile == nil {
		return fmt.Sprintf("the file lacks property %q", inGo.name)
	}
	ours, theirs := inGo.spelled(anyRecord), inFile.spelled(anyRecord)
	for i, s := range ours {
		if s != theirs[i] && (s.name != "default" || !inGo.Same(inGo.text, inFile.text)) {
			return fmt.Sprintf("%s of %q is %s in Go and %s in the file", s.name, inGo.name, report.Quote(s.text), report.Quote(theirs[i].text))
		}
	}
	if inGo.of == nil {
		return ""
	}
	if why, _ := difference(inGo.of.members, inFile.of.members); why != "" {
		return fmt.Sprintf("in record %s, %s", report.Quote(inFile.of.Name()), why)
	}
	return ""
}

// anyRecord names all records alike, since they differ by their members and not by their names.
func anyRecord(*Record) string { return "a record" }

// writtenAlike reports whether a class file would say the same of two records.
func writtenAlike(a, b *Record) bool {
	return a.Name() == b.Name() && slices.EqualFunc(a.members.all, b.members.all, func(p, q *Property) bool { return propertyDifference(p, q) == "" })
}

func (c *Class) parentName() string {
	if c.parent == nil {
		return "nothing"
	}
	return report.Quote(c.parent.name)
}
