package diff

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/templates"
)

// levelDiff is the difference between two versions of one level.
type levelDiff struct {
	changes  []*Change
	reached  []reach
	problems diag.List
	// covered has the absolute paths of the later files whose changes are among these too.
	covered []string
}

// reach is an object that changed because a class or a template did.
type reach struct {
	cause  *Value
	object Place
}

type levelComparer struct {
	pair
	earlier, later *version
	// nodes has those of the later level, once a reference has needed one.
	nodes  map[level.Object]*node
	givers map[*templates.Template]map[string]templates.Value
	levelDiff
}

func compareLevels(p pair, before, after *level.Level) levelDiff {
	c := levelComparer{pair: p, givers: map[*templates.Template]map[string]templates.Value{}}
	game.AtOnce(2, func(side int) {
		if side == 0 {
			c.earlier = newVersion(before, p.classes, p.templates)
		} else {
			c.later = newVersion(after, new(definitions), new(definitions))
		}
	})
	match.PairFiles(c.earlier.file, c.later.file)
	c.findTwins(c.later.root())
	c.markUntouched()
	c.walk(c.later.root())
	c.covered = levelFiles(p, before, after)
	return c.levelDiff
}

// levelFiles returns the files of an LDtk project's levels, where both versions have them.
func levelFiles(p pair, before, after *level.Level) []string {
	if after.Format().Name() != "ldtk" || gamefs.Extension(p.after.path) == ".ldtkl" {
		return nil
	}
	earlier := map[string]bool{}
	for _, path := range before.Files() {
		earlier[filepath.Base(path)] = true
	}
	return slices.DeleteFunc(after.Files(), func(path string) bool { return gamefs.Extension(path) != ".ldtkl" || !earlier[filepath.Base(path)] })
}

func (c *levelComparer) place(lvl *version, n *node) Place {
	return Place{File: c.after.path, Path: lvl.Path(n.object), Name: n.Name}
}

// walk reports a later object and all below it, and what has gone from there.
func (c *levelComparer) walk(n *node) {
	if n.twin == nil && n.parent.twin != nil {
		c.lone(Added, c.later, n)
	} else if n.twin != nil {
		c.compare(n.twin, n)
		for _, child := range n.twin.children {
			if child.twin == nil {
				c.lone(Removed, c.earlier, child)
			}
		}
	}
	for _, child := range n.children {
		c.walk(child)
	}
}

// lone reports an object that only one version has, with its own values.
func (c *levelComparer) lone(kind Kind, lvl *version, n *node) {
	change := &Change{Kind: kind, Subject: Object, Place: c.place(lvl, n), Below: n.loneBelow()}
	for v := range bag.List(n.object) {
		switch {
		case v.Layer < bag.Prefab, v.Name == "name":
		case kind == Added:
			change.Values = append(change.Values, &Value{Property: v.Name, After: &v.Text})
		default:
			change.Values = append(change.Values, &Value{Property: v.Name, Before: &v.Text})
		}
	}
	c.changes = append(c.changes, change)
}

func (c *levelComparer) compare(a, b *node) {
	var values []*Value
	if a.Class != b.Class { // as only the roots can
		values = append(values, &Value{Setting: "class", Before: &a.Class, After: &b.Class})
	}
	if !b.untouched {
		values = append(values, c.changedValues(a, b)...)
	}
	if a.text != b.text {
		values = append(values, &Value{Setting: "text", Before: orNone(a.text), After: orNone(b.text)})
	}
	if b.moved {
		c.changes = append(c.changes, &Change{Kind: Moved, Subject: Object, Place: c.place(c.later, b), From: c.earlier.Path(a.object), Values: values})
	} else if len(values) > 0 {
		c.changes = append(c.changes, &Change{Kind: Changed, Subject: Object, Place: c.place(c.later, b), Values: values})
	}
}

// changedValues returns an object's own changes, and notes those that definitions have caused.
func (c *levelComparer) changedValues(a, b *node) (values []*Value) {
	for x, y := range pairUp(c.earlier.values(a.object), c.later.values(b.object)) {
		if x != nil && y != nil && (game.Same(*y, x.Text) || c.sameReferent(a, b, x, y)) {
			continue
		}
		if cause := c.cause(a, b, x, y); cause != nil {
			c.reached = append(c.reached, reach{cause, c.place(c.later, b)})
			continue
		}
		v := &Value{Property: cmp.Or(x, y).Name}
		if x != nil {
			v.Before = &x.Text
		}
		if y != nil {
			if v.After = &y.Text; y.Layer == bag.Default {
				v.Source = "default"
			} else if y.Layer != bag.Override {
				v.Source = y.Layer.String() + " " + c.source(b.object, y)
			}
		}
		values = append(values, v)
	}
	return values
}

// sameReferent reports whether two references lead to the same object.
func (c *levelComparer) sameReferent(a, b *node, x, y *bag.Value) bool {
	if x.Kind != classdef.Ref || y.Kind != classdef.Ref {
		return false
	}
	before, _ := level.ReadRef(a.object, x.Property.Name())
	after, _ := level.ReadRef(b.object, y.Name)
	if c.nodes == nil {
		c.nodes = make(map[level.Object]*node, len(c.later.nodes))
		for i := range c.later.nodes {
			c.nodes[c.later.nodes[i].object] = &c.later.nodes[i]
		}
	}
	n := c.nodes[after]
	return n != nil && n.twin != nil && n.twin.object == before
}

// pairUp yields the values of each name, with nil for a side that has none.
func pairUp(before, after []bag.Value) iter.Seq2[*bag.Value, *bag.Value] {
	return func(yield func(x, y *bag.Value) bool) {
		i := 0
		for ; i < min(len(before), len(after)) && before[i].Name == after[i].Name; i++ {
			if !yield(&before[i], &after[i]) {
				return
			}
		}
		rest := map[string]*bag.Value{}
		for j := i; j < len(before); j++ {
			rest[before[j].Name] = &before[j]
		}
		for j := i; j < len(after); j++ {
			x := rest[after[j].Name]
			if delete(rest, after[j].Name); !yield(x, &after[j]) {
				return
			}
		}
		for j := i; j < len(before); j++ {
			if rest[before[j].Name] != nil && !yield(&before[j], nil) {
				return
			}
		}
	}
}

// source names the template or prefab that gives an object a value.
func (c *levelComparer) source(o level.Object, v *bag.Value) string {
	// Explaining reads all of a template, which may be long and have many objects.
	if t := level.Of(o).Templates().Find(o.Properties().String("template")); t != nil && v.Layer == bag.Template {
		if c.givers[t] == nil {
			c.givers[t] = map[string]templates.Value{}
			for given := range t.Values() {
				c.givers[t][given.Key] = given
			}
		}
		if given, ok := c.givers[t][v.Name]; ok && given.Text == v.Text {
			return given.Template
		}
	}
	origins, _ := bag.Explain(o, v.Name)
	for _, from := range origins {
		if from.Wins {
			return from.Source
		}
	}
	return ""
}

// cause returns the edit of a template or a class that alone explains a change
// of an object's value, or nil.
func (c *levelComparer) cause(a, b *node, x, y *bag.Value) *Value {
	template := func(n *node) string { return n.object.Properties().String("template") }
	layer := func(v *bag.Value) bag.Layer {
		if v == nil {
			return bag.Default
		}
		return v.Layer
	}
	name := cmp.Or(x, y).Name
	if max(layer(x), layer(y)) > bag.Template || c.templates.later(template(a)) != template(b) {
		return nil
	}
	if layer(y) == bag.Template {
		if cause := c.templates.values[member{c.source(b.object, y), name}]; cause != nil {
			return cause
		}
	}
	if layer(x) == bag.Template {
		if cause := c.templates.values[member{c.templates.later(c.source(a.object, x)), name}]; cause != nil {
			return cause
		}
	}
	if x != nil && y != nil && max(x.Layer, y.Layer) == bag.Template {
		return nil
	}
	for class := b.object.Properties().Class(); class != nil; class = class.Parent() {
		if cause := c.classes.values[member{class.Name(), name}]; cause != nil {
			return cause
		}
	}
	return nil
}
