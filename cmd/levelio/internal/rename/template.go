package rename

import (
	"strings"

	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

type templateEditor struct{ Request }

func (templateEditor) survey(*level.Level, *game.Setup) {}
func (templateEditor) classes(*document, *game.Setup)   {}

func (t templateEditor) mentions(call game.Call) bool {
	return strings.HasSuffix(call.Address, ".template") && t.ageOf(call.Value, true) == isOld
}

func (t templateEditor) age(name string, s *game.Setup) age {
	if meant := s.Templates.Find(name); meant != nil && name != t.Old && name != t.New {
		return t.ageOf(meant.Name(), false)
	}
	return t.ageOf(name, true)
}

// respell gives a name the new spelling and keeps the space around it.
func (r Request) respell(text string) string {
	return strings.Replace(text, strings.TrimSpace(text), r.New, 1)
}

func (t templateEditor) renamed(s *game.Setup) func(string) string {
	return func(name string) string {
		if t.age(name, s) == isOld {
			return t.respell(name)
		}
		return name
	}
}

func (t templateEditor) templates(d *document, setups []*game.Setup) {
	s := setups[0]
	for _, e := range d.root.Children {
		name := setting(e, "name")
		if !is(e, "template") || name == nil {
			continue
		}
		d.seen[name.Text] = true
		switch t.age(name.Text, s) {
		case isOld:
			if other := s.Templates.Find(t.New); other != nil && other.Name() != name.Text {
				d.collide(other.Pos(), "there is a template %s already", report.Quote(other.Name()))
			}
			d.change(e, name, t.renamed(s))
		case isNew:
			d.hasNew(name.Pos)
		default:
		}
		d.change(e, setting(e, "extends"), func(list string) string {
			parents := strings.Split(list, ",")
			for i, parent := range parents {
				if t.age(strings.TrimSpace(parent), s) == isOld {
					parents[i] = t.respell(parent)
				}
			}
			return strings.Join(parents, ",")
		})
	}
}

func (t templateEditor) level(d *levelDocument) {
	arguments := d.templateArguments()
	visit := func(e *level.Element) {
		for i, p := range e.Properties {
			if arguments[p.Pos] {
				d.change(e, &e.Properties[i], t.renamed(d.setup))
			}
		}
		if p := setting(e, "template"); p != nil {
			if d.seen[p.Text] = true; t.age(p.Text, d.setup) == isNew {
				d.hasNew(p.Pos)
			}
			d.change(e, p, t.renamed(d.setup))
		}
	}
	d.walk(visit, func(dir directive) {
		for _, e := range dir.values() {
			visit(e)
		}
	})
	t.refuseMix(d.document, d.setup.Templates.Find(t.New) != nil)
}
