package rename

import (
	"cmp"
	"slices"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/level"
)

// levelDocument is a level's file, and the level that it loads as.
type levelDocument struct {
	*document
	project *game.Project
	setup   *game.Setup
	loaded  *level.Level
	// prefabFiles has each instance's by its place, and prefabs those that were opened.
	prefabFiles map[diag.Position]string
	prefabs     map[string]*level.Level
	// targetClasses has the class of the object that each override applies to, by its place.
	targetClasses map[diag.Position]string
}

func readLevel(p *game.Project, path string, s *game.Setup) *levelDocument {
	d := &levelDocument{document: readDocument(p, path), project: p, setup: s, prefabs: map[string]*level.Level{}}
	var err error
	if d.loaded, err = p.Open(path, s); err != nil {
		d.problems.Add(game.Errors(game.Problems(path, err))...)
		d.root = nil
	} else if d.text != nil && !rewritable(d.format) && !isTiled(d.format) {
		d.root = outline(d.loaded, s)
		d.root.Children = append(d.root.Children, definitions(p, path, s)...)
	}
	return d
}

// outline lists the objects of a format that rename can't write, with the values
// that it gives them, to see whether it has the name.
func outline(lvl *level.Level, s *game.Setup) *level.Element {
	var root *level.Element
	for o := range lvl.All() {
		if lvl.Info(o).InPrefab { // its own file answers for it
			continue
		}
		e := &level.Element{Class: o.Properties().Class().Name(), Pos: lvl.Info(o).Pos}
		for v := range bag.List(o) {
			origins, _ := bag.Explain(o, v.Name)
			ours := func(from bag.Origin) bool {
				return from.Layer != bag.Default && !slices.Contains(s.TemplateFiles, from.Pos.File)
			}
			if i := slices.IndexFunc(origins, ours); i >= 0 {
				e.Properties = append(e.Properties, level.Property{Name: v.Name, Text: v.Text, Pos: origins[i].Pos})
			}
		}
		if root == nil {
			root = e
		} else {
			root.Children = append(root.Children, e)
		}
	}
	return root
}

// directive is an override or a removal in an instance.
type directive struct {
	*level.Element
	instance *level.Element
}

// values returns the elements whose attributes the directive gives its target.
func (dir directive) values() []*level.Element {
	return slices.DeleteFunc(slices.Clone(dir.Children), func(e *level.Element) bool { return prefab.RoleOf(prefab.Override, e.Class) != prefab.Properties })
}

// walk visits the elements that are objects, and the directives.
func (d *levelDocument) walk(object func(*level.Element), direct func(directive)) {
	var visit func(e, parent *level.Element, parentRole prefab.Role)
	visit = func(e, parent *level.Element, parentRole prefab.Role) {
		if _, isParameter := d.declaration(e); isParameter {
			return
		}
		role := prefab.RoleOf(parentRole, e.Class)
		if role.IsObject() {
			object(e)
		} else if role == prefab.Override || role == prefab.Remove {
			direct(directive{e, parent})
		}
		for _, child := range e.Children {
			visit(child, e, role)
		}
	}
	visit(d.root, nil, prefab.Object)
}

// prefab returns the prefab of a directive by itself, since targets are addresses
// in it and not in the instance. It is nil if the prefab is missing.
func (d *levelDocument) prefab(dir directive) *level.Level {
	if d.prefabFiles == nil {
		d.prefabFiles = map[diag.Position]string{}
		for o := range d.loaded.All() {
			if info, above := d.loaded.Info(o), d.loaded.Parent(o); info.InPrefab && !d.loaded.Info(above).InPrefab {
				d.prefabFiles[d.loaded.Info(above).Pos] = info.Pos.File
			}
		}
	}
	path := d.prefabFiles[dir.instance.Pos]
	if _, opened := d.prefabs[path]; !opened && path != "" {
		d.prefabs[path], _ = d.project.Open(path, d.setup) // it has loaded once
	}
	return d.prefabs[path]
}

// find returns the objects at an address in a level, which may be nil. The first
// step of a path stands for the root, whatever it says.
func find(lvl *level.Level, at string) []level.Object {
	if lvl == nil {
		return nil
	}
	if a, err := address.Parse(at); err == nil && a.Absolute {
		a.Steps[0].Text = lvl.Root().Properties().Class().Name()
		at = a.String()
	}
	found, _ := lvl.FindAll(at)
	return found
}

// targetClass returns the class of the object that a directive is aimed at, or "".
func (d *levelDocument) targetClass(dir directive) string {
	if d.targetClasses == nil {
		d.targetClasses = map[diag.Position]string{}
		loader := game.HostOf(d.loaded).Loader()
		for target, directives := range loader.Aimed() {
			for _, at := range directives.Overrides {
				d.targetClasses[loader.Main().Locate(at)] = target.Class()
			}
		}
	}
	if class := d.targetClasses[dir.Pos]; class != "" {
		return class
	}
	opened := d.prefab(dir)
	found := find(opened, cmp.Or(setting(dir.Element, prefab.TargetAttr), new(level.Property)).Text)
	found = slices.DeleteFunc(found, func(o level.Object) bool { return o == opened.Root() })
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(o level.Object) bool { return opened.Info(o).InPrefab })
	}
	if len(found) != 1 {
		return ""
	}
	return found[0].Properties().Class().Name()
}
