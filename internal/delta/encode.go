package delta

import (
	"maps"
	"slices"
	"strconv"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// Format is a kind of document that holds a delta.
type Format struct {
	// Tag is the root's, and Name is what a message calls the document.
	Tag, Name string
	// Version is the one that is written, and the newest that is read.
	Version  int
	Indented bool
	// sketchedFrom is the first version in which objects go by sketches, or zero.
	sketchedFrom int
}

const sampleTag = "sample"

// stateTags are the elements that list properties without a text, by their state.
var stateTags = [...]string{store.Absent: "unset", store.Masked: "hide"}

// Encode writes the deltas as a document, whose root has further attributes.
func (b *Builder) Encode(f Format, header ...source.Value) (string, error) {
	doc := xmlsrc.NewDocument()
	root := doc.CreateElement(f.Tag)
	root.CreateAttr("version", strconv.Itoa(f.Version))
	root.CreateAttr("level", b.level.Title)
	for _, v := range header {
		root.CreateAttr(v.Name, v.Text)
	}
	for _, s := range b.sample {
		e := root.CreateElement(sampleTag)
		addText(e, "class", s.Class)
		addText(e, "name", s.Name)
		addText(e, "like", s.Text())
	}
	b.Root().fill(root)
	if f.Indented {
		return xmlsrc.Finish(doc)
	}
	return xmlsrc.Serialize(root)
}

func (d *Delta) fill(e *etree.Element) {
	addText(e, "class", d.Class)
	addText(e, "name", d.Name)
	addNumber(e, "id", uint64(d.ID), 10)
	addNumber(e, "label", uint64(d.label), 10)
	addNumber(e, "twin", uint64(d.Twin), 10)
	addNumber(e, "twins", uint64(d.Twins), 10)
	addNumber(e, "content", d.Content, 16)
	addNumber(e, "kin", d.Kin, 16)
	addText(e, "author", d.Author)
	addFlag(e, "removed", d.Removed)
	addFlag(e, "whole", d.Whole)
	addFlag(e, "inPrefab", d.inPrefab)
	addFlag(e, "streamedOut", d.streamedOut)
	addFlag(e, "transient", d.transient)
	addFlag(e, "travelled", d.travelled)
	if len(d.parameters) > 0 {
		text, _ := classdef.Format(d.parameters) // strings always have a text
		e.CreateAttr("parameters", text)
	}
	if d.sketch != nil {
		e.CreateAttr("like", d.sketch.Text())
	}
	addValues(e, "match", d.Values)
	var carried []source.Value
	for _, c := range d.carried {
		carried = append(carried, source.Value{Name: c.Name, Text: c.Text})
	}
	addValues(e, "carry", carried)
	addChanges(e, d.Changes)
	for _, name := range slices.Sorted(maps.Keys(d.Times)) {
		element := e.CreateElement("made")
		element.CreateAttr("property", name)
		addNumber(element, "at", d.Times[name], 10)
	}
	for _, l := range d.links {
		element := e.CreateElement("link")
		element.CreateAttr("property", l.property)
		element.CreateAttr("label", strconv.Itoa(l.label))
	}
	for _, child := range d.Children {
		if child.Spawn {
			child.fill(e.CreateElement("spawn"))
		} else {
			child.fill(e.CreateElement("object"))
		}
	}
}

func addText(e *etree.Element, name, text string) {
	if text != "" {
		e.CreateAttr(name, text)
	}
}

func addFlag(e *etree.Element, name string, on bool) {
	if on {
		e.CreateAttr(name, "true")
	}
}

func addNumber(e *etree.Element, name string, n uint64, base int) {
	if n != 0 {
		e.CreateAttr(name, strconv.FormatUint(n, base))
	}
}

func addValues(parent *etree.Element, tag string, values []source.Value) {
	if len(values) == 0 {
		return
	}
	e := parent.CreateElement(tag)
	for _, v := range values {
		xmlsrc.AppendAttr(e, xmlsrc.Name(v.Name), v.Text)
	}
}

func addChanges(parent *etree.Element, changes []store.Named) {
	var (
		set     []source.Value
		byState [len(stateTags)][]string
	)
	for _, c := range changes {
		if c.State == store.Present {
			set = append(set, source.Value{Name: c.Name, Text: c.Text})
		} else {
			byState[c.State] = append(byState[c.State], c.Name)
		}
	}
	addValues(parent, "set", set)
	for state, list := range byState {
		if len(list) > 0 {
			text, _ := classdef.Format(list) // strings always have a text
			parent.CreateElement(stateTags[state]).CreateAttr("names", text)
		}
	}
}
