package schema

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/partname"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/templates"
)

// listedItems is how many items of a list of records the schema has, since it can't give a
// pattern for attributes' names.
const listedItems = 32

type attribute struct {
	name, doc string
	// property is nil if any text will do.
	property *classdef.Property
}

// attributes are those of one element.
type attributes struct {
	list []attribute
	// isOpen is true if the element takes others too.
	isOpen bool
}

func (a attributes) index(name string) int {
	return slices.IndexFunc(a.list, func(other attribute) bool { return other.name == name })
}

func (a attributes) has(name string) bool { return a.index(name) >= 0 }

// put adds an attribute, unless there is one of that name.
func (a *attributes) put(added attribute) {
	if !isDeclarable(spell(added.name)) {
		a.isOpen = true
	} else if !a.has(added.name) {
		a.list = append(a.list, added)
	}
}

func (a attributes) write(parent *etree.Element, groups ...string) {
	for _, attr := range a.list {
		writeType(document(add(parent, "attribute", "name", spell(attr.name)), attr.doc), attr.property)
	}
	for _, group := range groups {
		add(parent, "attributeGroup", "ref", group)
	}
	if a.isOpen {
		add(parent, "anyAttribute", "processContents", "skip")
	}
}

// attributesOf returns a class's, but for "name" and "template". A nil class is an undeclared one.
func attributesOf(class *classdef.Class) attributes {
	a := attributes{isOpen: class == nil}
	if class != nil {
		for p := range class.Properties() {
			a.putProperty(p)
			if p.Of() != nil {
				a.putParts(class, p)
			}
		}
	}
	a.put(attribute{name: store.UID, doc: "Says which object this is, whatever else changes."})
	a.put(attribute{name: store.FormerNames, doc: "Names by which old save games know the object."})
	return a
}

func (a *attributes) putProperty(p *classdef.Property) {
	a.put(attribute{p.Name(), describeProperty(p), p})
	for _, former := range p.FormerNames() {
		a.put(attribute{former, "A former name of " + p.Name() + ".", p})
	}
}

func (a *attributes) putParts(class *classdef.Class, list *classdef.Property) {
	if list.Kind() == classdef.Map || len(list.FormerNames()) > 0 {
		a.isOpen = true
		return
	}
	a.putProperty(class.Property(list.Name() + "." + partname.Length))
	for item := range listedItems {
		for member := range list.Of().Members() {
			a.isOpen = a.isOpen || member.Of() != nil || len(member.FormerNames()) > 0
			a.putProperty(class.Property(list.Name() + "." + strconv.Itoa(item) + "." + member.Name()))
		}
	}
}

// anyProperty returns what a template or an override may give, since their objects may be of any class.
func (w *writer) anyProperty() attributes {
	var all attributes
	places := map[string]int{}
	for _, class := range w.classes {
		own := attributesOf(class)
		all.isOpen = all.isOpen || own.isOpen
		for _, attr := range own.list {
			i, seen := places[attr.name]
			if !seen {
				places[attr.name] = len(all.list)
				all.list = append(all.list, attr)
			} else if !takeTheSame(all.list[i].property, attr.property) {
				all.list[i] = attribute{name: attr.name, doc: "Its kind depends on the class."}
			}
		}
	}
	return all
}

func takeTheSame(a, b *classdef.Property) bool {
	if a == nil || b == nil {
		return a == b
	}
	lowA, highA := a.Range()
	lowB, highB := b.Range()
	return a.Kind() == b.Kind() && lowA == lowB && highA == highB && slices.Equal(a.Choices(), b.Choices())
}

func describeClass(class *classdef.Class) string {
	if class == nil || class.Parent() == nil {
		return ""
	}
	return "Extends " + class.Parent().Name() + "."
}

func describeProperty(p *classdef.Property) string {
	var facts []string
	if p.Kind() != classdef.Untyped {
		facts = append(facts, p.Kind().String())
	}
	low, high := p.Range()
	if !math.IsInf(low, 0) {
		facts = append(facts, fmt.Sprint("at least ", low))
	}
	if !math.IsInf(high, 0) {
		facts = append(facts, fmt.Sprint("at most ", high))
	}
	if p.In() != "" {
		facts = append(facts, "in "+p.In())
	}
	facts = append(facts, "default "+strconv.Quote(p.Default()))
	return strings.TrimSpace(p.Doc() + " (" + strings.Join(facts, ", ") + ")")
}

func describeTemplate(t *templates.Template) string {
	var values []string
	for v := range t.Values() {
		values = append(values, v.Key+"="+strconv.Quote(v.Text))
	}
	return strings.Join(values, " ")
}
