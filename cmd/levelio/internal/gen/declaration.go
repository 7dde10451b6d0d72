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

// declaration is a class with the properties that it adds or changes.
type declaration struct {
	class *classdef.Class
	own   []ownProperty
}

type ownProperty struct {
	*classdef.Property
	// Options are Go expressions for the settings that differ from the parent's.
	Options []string
}

// declarationsOf returns the classes with each parent first. It goes by what
// [classdef.Write] writes, which is every setting that there is.
func declarationsOf(classes []*classdef.Class) ([]declaration, error) {
	var written bytes.Buffer
	if err := classdef.Write(&written, classes...); err != nil {
		return nil, err
	}
	var problems report.Collector
	root := xmlsrc.ParseBytes("", written.Bytes(), &problems)
	if root == nil {
		return nil, problems.List()
	}
	byName := map[string]*classdef.Class{}
	for _, c := range classes {
		byName[c.Name()] = c
	}
	var all []declaration
	for _, e := range root.Children {
		name, _ := e.Attr("name")
		d := declaration{class: byName[name]}
		for _, child := range e.Children {
			name, _ := child.Attr("name")
			p := d.class.Property(name)
			d.own = append(d.own, ownProperty{p, options(p, child)})
		}
		all = append(all, d)
	}
	return all, nil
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
		case name == "name", name == "default", name == "type" && p.Kind() == classdef.Enum, name == "choices" && text == "":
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

// classDocs returns the doc attributes of a file's classes, which a Class lacks.
func classDocs(name string, data []byte) map[string]string {
	docs := map[string]string{}
	if root := xmlsrc.ParseBytes(name, data, new(report.Collector)); root != nil {
		for _, e := range root.Children {
			if name, _ := e.Attr("name"); e.Is("class") {
				docs[strings.TrimSpace(name)], _ = e.Attr("doc")
			}
		}
	}
	return docs
}
