package gen

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// declaration is a class with the properties that it adds or changes, or else a record.
type declaration struct {
	class  *classdef.Class
	record *classdef.Record
	own    []ownProperty
}

type ownProperty struct {
	*classdef.Property
	// Options are Go expressions for the settings that differ from the parent's.
	Options []string
}

// declarationsOf returns the classes with each parent first, and their records. It goes by what
// [classdef.Write] writes, which is every setting that there is.
func declarationsOf(classes []*classdef.Class) (all, records []declaration, err error) {
	var written bytes.Buffer
	if err := classdef.Write(&written, classes...); err != nil {
		return nil, nil, err
	}
	var problems report.Collector
	root := xmlsrc.ParseBytes("", written.Bytes(), &problems)
	if root == nil {
		return nil, nil, problems.List()
	}
	byName, recordsByName := map[string]*classdef.Class{}, map[string]*classdef.Record{}
	for _, c := range classes {
		byName[c.Name()] = c
		recordsIn(recordsByName, c.Properties())
	}
	for _, e := range root.Children {
		if name, _ := e.Attr("name"); e.Is("record") {
			records = append(records, declaration{record: recordsByName[name], own: ownProperties(e, recordsByName[name].Member)})
		} else {
			all = append(all, declaration{class: byName[name], own: ownProperties(e, byName[name].Property)})
		}
	}
	return all, records, nil
}

func ownProperties(e *xmlsrc.Element, named func(string) *classdef.Property) (own []ownProperty) {
	for _, child := range e.Children {
		name, _ := child.Attr("name")
		own = append(own, ownProperty{named(name), options(named(name), child)})
	}
	return own
}

// options spells the settings as a programmer would, and the rarer ones by name.
func options(p *classdef.Property, e *xmlsrc.Element) (list []string) {
	add := func(format string, args ...any) { list = append(list, "classdef."+fmt.Sprintf(format, args...)) }
	low, high := p.Range()
	bounded, ranged := isLiteral(low) && isLiteral(high), false
	if choices, given := e.Attr("choices"); given && choices == "" {
		add(`Setting("choices", "")`) // before the kind, which it would turn back into an enum
	}
	for _, a := range e.Attrs {
		switch name, text := a.Name(e.File.Text), a.Value(e.File.Text); {
		case name == "name", name == "default", name == "of", name == "type" && p.Kind() == classdef.Enum, name == "choices" && text == "":
		case name == "choices":
			add("Choices(%s)", quoted(p.Choices()))
		case name == "type" && text != "":
			add("%s", camel(text))
		case (name == "min" || name == "max") && bounded:
			if !ranged {
				add("Range(%v, %v)", low, high)
			}
			ranged = true
		case name == "step":
			add("Step(%v)", p.Step())
		case name == "uniform" && text == "true":
			add("Uniform()")
		case name == "in":
			add("In(%q)", text)
		case name == "doc":
			add("Doc(%q)", text)
		default:
			add("Setting(%q, %q)", name, text)
		}
	}
	return list
}

// isLiteral reports whether a Go constant can hold n.
func isLiteral(n float64) bool { return !math.IsInf(n, 0) && (n != 0 || !math.Signbit(n)) }

func quoted(texts []string) string {
	for i, text := range texts {
		texts[i] = strconv.Quote(text)
	}
	return strings.Join(texts, ", ")
}

// docsOf returns the doc attributes of a file's classes or records, which a Class and a Record lack.
func docsOf(tag, name string, data []byte) map[string]string {
	docs := map[string]string{}
	if root := xmlsrc.ParseBytes(name, data, new(report.Collector)); root != nil {
		for _, e := range root.Children {
			if name, _ := e.Attr("name"); e.Is(tag) {
				docs[strings.TrimSpace(name)], _ = e.Attr("doc")
			}
		}
	}
	return docs
}
