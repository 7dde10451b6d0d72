package level

import (
	"slices"
	"strconv"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// deltaVersion is the version of save games and of updates.
const deltaVersion = 1

// delta is how an object, and those below it, differ from the blueprint. Save
// games and updates are a tree of them, written as XML.
type delta struct {
	identity
	// spawn is true of an object to be created. In an update, id names a spawned object.
	spawn   bool
	id      int
	removed bool
	// author is the client whose values a server relays.
	author   string
	values   []deltaValue
	children []*delta
	pos      diag.Position
}

type deltaValue struct {
	name string
	store.Override
}

// The elements that list properties without a text, by their state.
var stateTags = [...]string{store.Absent: "unset", store.Masked: "hide"}

// deltaTree builds a tree that has each object once, below its ancestors.
type deltaTree struct {
	scene *scene
	nodes map[*node]*delta
}

func (s *scene) deltaTree() deltaTree { return deltaTree{s, map[*node]*delta{s.root: {}}} }

func (t deltaTree) of(n *node) *delta {
	d := t.nodes[n]
	if d == nil {
		if d = (&delta{identity: identity{class: n.Class()}}); !n.Is(store.Spawned) {
			d.identity = t.scene.identify(n)
		}
		parent := t.of(n.Parent)
		t.nodes[n], parent.children = d, append(parent.children, d)
	}
	return d
}

// encode writes a document whose root has a name, and attributes in pairs.
func (d *delta) encode(tag string, indent bool, attrs ...string) (string, error) {
	doc := xmlsrc.NewDocument()
	root := doc.CreateElement(tag)
	root.CreateAttr("version", strconv.Itoa(deltaVersion))
	for pair := range slices.Chunk(attrs, 2) {
		root.CreateAttr(pair[0], pair[1])
	}
	if d.fill(root); indent {
		return xmlsrc.Finish(doc)
	}
	return xmlsrc.Serialize(root)
}

func (d *delta) fill(e *etree.Element) {
	optional := func(name, text string) {
		if text != "" && text != "0" && text != "false" {
			e.CreateAttr(name, text)
		}
	}
	for _, a := range []Property{{Name: "class", Text: d.class}, {Name: "name", Text: d.name}} {
		if a.Text != "" {
			e.CreateAttr(a.Name, a.Text)
		}
	}
	optional("id", strconv.Itoa(d.id))
	optional("twin", strconv.Itoa(d.twin))
	optional("content", strconv.FormatUint(d.content, 16))
	optional("kin", strconv.FormatUint(d.kin, 16))
	optional("author", d.author)
	optional("removed", strconv.FormatBool(d.removed))
	addAttrs(e, "match", d.match)
	var (
		set   []Property
		lists [len(stateTags)][]string
	)
	for _, v := range d.values {
		if v.State == store.Present {
			set = append(set, Property{Name: v.name, Text: v.Text})
		} else {
			lists[v.State] = append(lists[v.State], v.name)
		}
	}
	addAttrs(e, "set", set)
	for state, list := range lists {
		if len(list) > 0 {
			e.CreateElement(stateTags[state]).CreateAttr("names", listText(list))
		}
	}
	for _, child := range d.children {
		if child.spawn {
			child.fill(e.CreateElement("spawn"))
		} else {
			child.fill(e.CreateElement("object"))
		}
	}
}

func addAttrs(parent *etree.Element, tag string, attrs []Property) {
	if len(attrs) > 0 {
		e := parent.CreateElement(tag)
		for _, a := range attrs {
			e.CreateAttr(xmlsrc.Name(a.Name), a.Text)
		}
	}
}

// decodeDelta reads a document of that tag, which what names to a person. It
// refuses one that is damaged, newer, or made for another level.
func (l *Level) decodeDelta(raw, tag, what string) (*xmlsrc.Element, *delta, error) {
	f, err := textfile.Decode(what, raw, l.options.Limits.Bytes)
	if err != nil {
		return nil, nil, err
	}
	root, err := xmlsrc.Parse(f, l.options.Limits.Depth+1, nil)
	if err != nil {
		return nil, nil, err
	}
	r := deltaReader{what: what}
	made, _ := root.Attr("level")
	switch version := r.number(root, "version", 10); {
	case root.Name != tag:
		return nil, nil, report.Errorf(root.Pos(), diag.Syntax, "this is no %s: its root is %s, not <%s>", what, report.Quote(root.Name), tag)
	case version == 0:
		return nil, nil, report.Errorf(root.Pos(), diag.Syntax, "the %s has no version", what)
	case version > deltaVersion:
		return nil, nil, report.Errorf(root.Pos(), diag.Syntax, "the %s is of version %d, from a newer program; this one reads up to version %d", what, version, deltaVersion)
	case made != l.title():
		return nil, nil, report.Errorf(root.Pos(), diag.Syntax, "the %s is for level %s, and this is %s", what, report.Quote(made), report.Quote(l.title()))
	}
	d := r.delta(root)
	return root, d, r.problems.List().Err()
}

type deltaReader struct {
	what     string
	problems report.Collector
}

func (r *deltaReader) damaged(e *xmlsrc.Element, format string, args ...any) {
	r.problems.Addf(e.Pos(), diag.Error, diag.Syntax, "the "+r.what+" is damaged: "+format, args...)
}

func (r *deltaReader) number(e *xmlsrc.Element, name string, base int) uint64 {
	text, has := e.Attr(name)
	bits := 64
	if name == "id" || name == "twin" {
		bits = strconv.IntSize - 1
	}
	n, err := strconv.ParseUint(text, base, bits)
	if has && err != nil {
		r.damaged(e, "%s is %s", name, report.Quote(text))
	}
	return n
}

func (r *deltaReader) delta(e *xmlsrc.Element) *delta {
	d := &delta{spawn: e.Name == "spawn", pos: e.Pos(), id: int(r.number(e, "id", 10))}
	d.twin, d.content, d.kin = int(r.number(e, "twin", 10)), r.number(e, "content", 16), r.number(e, "kin", 16)
	d.class, _ = e.Attr("class")
	d.name, _ = e.Attr("name")
	d.author, _ = e.Attr("author")
	if text, has := e.Attr("removed"); has {
		var err error
		if d.removed, err = classdef.Parse[bool](text); err != nil {
			r.damaged(e, "%v", err)
		}
	}
	for _, child := range e.Children {
		switch state := slices.Index(stateTags[:], child.Name); {
		case child.Name == "object", child.Name == "spawn":
			d.children = append(d.children, r.delta(child))
		case child.Name == "match":
			for _, s := range child.Settings(&r.problems) {
				d.match = append(d.match, Property{Name: s.Name, Text: s.Value})
			}
		case child.Name == "set":
			for _, s := range child.Settings(&r.problems) {
				d.values = append(d.values, deltaValue{s.Name, store.Given(s.Value)})
			}
		case state >= 0:
			text, _ := child.Attr("names")
			list, err := classdef.Parse[[]string](text)
			if err != nil {
				r.damaged(child, "%v", err)
			}
			for _, name := range list {
				d.values = append(d.values, deltaValue{name, store.Override{State: store.State(state)}})
			}
		default:
			r.damaged(child, "it has an element %s", report.Quote(child.Name))
		}
	}
	return d
}
