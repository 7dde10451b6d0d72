package rename

import (
	"slices"
	"sync"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
)

// partEditor renames a record's member, or a property that holds records. Either is a
// step of many dotted names, such as "loot" or "item" in "loot.2.item".
type partEditor struct {
	Request
	// usage has that of each template, by its place.
	usage   map[diag.Position]usage
	setups  []*game.Setup
	project *game.Project
	schemas sync.Map // *game.Setup to *schema
}

// chooseEditor follows the load, since only the classes tell whether a property's rename concerns records.
func (n *planner) chooseEditor() {
	plain, ok := n.editor.(*propertyEditor)
	if !ok {
		return
	}
	parts := &partEditor{Request: n.Request, usage: plain.usage, setups: n.all, project: n.project}
	for _, s := range n.all {
		m := parts.schemaOf(s)
		if holder := m.target().holderAbove(n.New); holder != nil && m.target().holderAbove(n.Old) == nil {
			n.plan.Problems = append(n.plan.Problems, diag.Diagnostic{
				Pos: holder.pos, Severity: diag.Error, Code: diag.Repeated,
				Message: "collision: " + report.Quote(n.New) + " would be read as a part of " + report.Quote(holder.name),
			})
		}
		if m.concernsRecords() {
			n.editor = parts
		}
	}
}

func (r *partEditor) schemaOf(s *game.Setup) *schema {
	stored, known := r.schemas.Load(s)
	if !known {
		stored, _ = r.schemas.LoadOrStore(s, readSchema(r.project, r.Request, s))
	}
	m, _ := stored.(*schema)
	return m
}

// survey has nothing to add to that of the editor which this one replaces.
func (*partEditor) survey(*level.Level, *game.Setup) {}

// hasOld reports whether a class reads a name as one that the request changes.
func (r *partEditor) hasOld(class, name string, s *game.Setup) bool {
	m := r.schemaOf(s)
	_, a := m.renamed(m.ofClass(class), name)
	return a == isOld
}

func (r *partEditor) mentions(call game.Call) bool {
	a, err := address.Parse(call.Address)
	return err == nil && slices.ContainsFunc(r.setups, func(s *game.Setup) bool {
		return slices.ContainsFunc(s.Classes, func(c *classdef.Class) bool { return r.hasOld(c.Name(), a.Property, s) })
	})
}

func (r *partEditor) classes(d *document, s *game.Setup) {
	m := r.schemaOf(s)
	for _, declared := range m.target().declarations {
		d.seen[r.Class+"."+declared.name] = true
	}
	if r.refuseSubject(d, s) {
		return
	}
	for _, owner := range d.root.Children {
		sc := m.ofClass(textOf(owner, "name"))
		if is(owner, "record") {
			sc = m.ofRecord(textOf(owner, "name"))
		}
		if sc.isTarget && r.refuseNewName(d, sc) {
			return
		}
		for _, e := range owner.Children {
			if after, a := m.renamed(sc, textOf(e, "name")); a == isOld {
				d.change(e, setting(e, "name"), Request{New: after}.respell)
			} else if a == isNew {
				d.hasNew(e.Pos)
			}
		}
	}
}

// refuseSubject refuses an old name that is declared elsewhere or otherwise, and reports whether it has.
func (r *partEditor) refuseSubject(d *document, s *game.Setup) bool {
	m := r.schemaOf(s)
	old, holder := m.target().find(r.Old), m.target().holderAbove(r.Old)
	owner := s.Class(r.Class)
	for !m.ofMember && owner != nil && owner.Parent() != nil && m.ofClass(owner.Parent().Name()).find(r.Old) != nil {
		owner = owner.Parent()
	}
	switch {
	case holder != nil:
		d.problems.Addf(holder.pos, diag.Error, diag.BadDeclaration, "%s is a part of %s; a member is renamed in its record, as %s.MEMBER",
			report.Quote(r.Old), report.Quote(holder.name), diag.Printable(holder.record))
	case old == nil, old.name == r.New:
		return false
	case old.name != r.Old:
		d.problems.Addf(old.pos, diag.Error, diag.FormerName, "%s stands for %s here; rename that", report.Quote(r.Old), report.Quote(old.name))
	case owner != s.Class(r.Class):
		d.problems.Addf(old.pos, diag.Error, diag.BadDeclaration, "%s inherits %s; rename %s.%s", r.Class, report.Quote(r.Old), owner.Name(), r.Old)
	default:
		return false
	}
	return true
}

// refuseNewName refuses a new name that a scope has another use for, and reports whether it has.
func (r *partEditor) refuseNewName(d *document, sc scope) bool {
	old := sc.find(r.Old)
	if old == nil || old.name == r.New {
		return false
	}
	if other := sc.find(r.New); other != nil && (other.name != old.name || !names.Alike(r.Old, r.New)) {
		d.collide(other.pos, "%s stands for %s already", report.Quote(r.New), report.Quote(other.name))
		return true
	}
	for _, other := range sc.declarations {
		if sc.holdsRecords(r.Old) && isPartOf(other.name, r.New) && !isPartOf(other.name, r.Old) {
			d.collide(other.pos, "%s would be read as a part of %s", report.Quote(other.name), report.Quote(r.New))
			return true
		}
	}
	return false
}

func (r *partEditor) templates(d *document, setups []*game.Setup) {
	for _, template := range d.root.Children {
		keys := map[string]*level.Property{}
		for _, key := range keysOf(template) {
			keys[key.Name] = key
		}
		for e, key := range keysOf(template) {
			after, a, othersTakeIt := r.templateKey(key.Name, setups)
			keep := othersTakeIt || r.usage[template.Pos]&byOpen != 0
			switch other := keys[after]; {
			case a == isNew:
				d.hasNew(key.Pos)
			case a == neither:
			case other != nil && other.Text != key.Text:
				d.collide(other.Pos, "this template has both %s and %s", report.Quote(key.Name), report.Quote(other.Name))
			case other != nil && keep:
			case other != nil:
				d.edit(drop, e, key, "")
			case r.usage[template.Pos]&byNewName != 0 && !names.Alike(r.Old, r.New) && r.isAnothersKey(after, setups):
				d.collide(key.Pos, "objects of another class have this template and a property %s, and would take this value", report.Quote(after))
			case keep:
				d.edit(repeatAs, e, key, after)
			default:
				d.edit(setName, e, key, after)
			}
		}
	}
}

// templateKey is [schema.renamed] for a key, which serves every class.
func (r *partEditor) templateKey(key string, setups []*game.Setup) (after string, a age, othersTakeIt bool) {
	for _, s := range setups {
		m := r.schemaOf(s)
		for _, class := range s.Classes {
			if name, inClass := m.renamed(m.ofClass(class.Name()), key); inClass != neither {
				after, a = name, inClass
			}
		}
	}
	return after, a, a == isOld && r.isAnothersKey(key, setups)
}

// isAnothersKey reports whether a class takes a key without the request's bearing on it.
func (r *partEditor) isAnothersKey(key string, setups []*game.Setup) bool {
	return slices.ContainsFunc(setups, func(s *game.Setup) bool {
		m := r.schemaOf(s)
		return slices.ContainsFunc(s.Classes, func(class *classdef.Class) bool {
			_, a := m.renamed(m.ofClass(class.Name()), key)
			return a == neither && declared(class, key) != nil
		})
	})
}

func (r *partEditor) level(d *levelDocument) {
	m := r.schemaOf(d.setup)
	d.walk(func(e *level.Element) {
		sc := m.ofClass(e.Class)
		if record := m.ofRecord(e.Class); d.tiled != nil && len(sc.declarations) == 0 { // Tiled has a record as a class
			sc = record
		}
		r.object(d, sc, e)
	}, func(dir directive) { r.override(d, dir) })
	d.renameInParameters(func(class, property string) string {
		after, _ := m.renamed(m.ofClass(class), property)
		return after
	})
}

// object renames in the elements that give one object its values.
func (r *partEditor) object(d *levelDocument, sc scope, elements ...*level.Element) {
	m, taken := r.schemaOf(d.setup), map[string]string{}
	for _, e := range elements {
		for i := range e.Properties {
			p := &e.Properties[i]
			after, a := m.renamed(sc, p.Name)
			if first, isTaken := taken[after]; isTaken && first != p.Name {
				d.collide(p.Pos, "this object has both %s and %s", report.Quote(first), report.Quote(p.Name))
			}
			taken[after] = p.Name
			switch a {
			case isOld:
				d.edit(setName, e, p, after)
			case isNew:
				d.hasNew(p.Pos)
			default:
			}
		}
	}
}

func (r *partEditor) override(d *levelDocument, dir directive) {
	maybeRenamed := func(name string) string {
		if after, a, _ := r.templateKey(name, []*game.Setup{d.setup}); a == isOld {
			return after
		}
		return name
	}
	class := d.classOfConcerned(dir, r.Old, maybeRenamed)
	if class == "" {
		return
	}
	m := r.schemaOf(d.setup)
	r.object(d, m.ofClass(class), dir.values()...)
	d.change(dir.Element, setting(dir.Element, "unset"), func(list string) string {
		return relist(list, func(name string) string {
			after, _ := m.renamed(m.ofClass(class), name)
			return after
		})
	})
}

// refuseLeftovers refuses a value that would keep the old name, and so be lost. Tiled has
// those where an item's class is not named as its record, or a template leaves the class open.
func (r *partEditor) refuseLeftovers(c *comparison, s *game.Setup) {
	for n := range c.after.Tree().Root().Walk(0) {
		t := n.Rec.Table()
		for slot := range n.Rec.Slots() {
			if t.Property(slot) == nil && n.Rec.Source(slot) != store.FromTemplate && r.hasOld(n.Class(), t.Name(slot), s) {
				c.problems.Addf(n.Rec.Where(t.Name(slot)), diag.Error, diag.Dropped,
					"%s can't be renamed here; change the name in the class file and add was=%s, which keeps every value",
					report.Quote(t.Name(slot)), report.Quote(r.Old))
				return
			}
		}
	}
}
