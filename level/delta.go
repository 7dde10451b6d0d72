package level

import (
	"slices"
	"strconv"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/store"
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
	author string
	values []deltaValue
	// In a save game, links has the label of the object that each pinned property gives.
	label    int
	links    []deltaLink
	children []*delta
	pos      diag.Position
}

type deltaValue struct {
	name string
	store.Override
}

type deltaLink struct {
	property string
	label    int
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
	optional("label", strconv.Itoa(d.label))
	optional("twin", strconv.Itoa(d.twin))
	optional("twins", strconv.Itoa(d.twins))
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
	for _, l := range d.links {
		link := e.CreateElement("link")
		link.CreateAttr("property", l.property)
		link.CreateAttr("label", strconv.Itoa(l.label))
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
