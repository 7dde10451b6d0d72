package rename

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// tiledFiles is what a rename knows of Tiled's files before it edits any. A name there
// may stand in a template, a tileset or the project, far from the objects that have it.
type tiledFiles struct {
	// used has the files that levels have read, and projects those of them that define types.
	used     map[string]bool
	projects []game.File
	// uses has the places that give the old property, by their file's identity.
	uses map[string]map[lineAndColumn]use
	// memberTypes has the type of each member of each class, which JSON doesn't repeat in a value.
	memberTypes map[[2]string]string
	// oldHasParts is true if the old property is a class or a list on some object.
	oldHasParts bool
}

func newTiledFiles() tiledFiles {
	return tiledFiles{used: map[string]bool{}, uses: map[string]map[lineAndColumn]use{}, memberTypes: map[[2]string]string{}}
}

// lineAndColumn is a position in a file that goes by several paths.
type lineAndColumn [2]int

func placeOf(pos diag.Position) lineAndColumn { return lineAndColumn{pos.Line, pos.Column} }

// use says which objects take a property from one place.
type use struct {
	byFamily bool
	// otherClass is that of one outside the family, or "".
	otherClass string
}

func isTiled(format level.Format) bool {
	return format != nil && slices.Contains([]string{"tmx", "tmj", "world"}, format.Name())
}

// isTiledProject goes by the names that a map looks for.
func isTiledProject(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return strings.HasSuffix(name, ".tiled-project") || slices.Contains([]string{"propertytypes.json", "objecttypes.xml", "objecttypes.json"}, name)
}

// surveyTiled notes the files that a level has read, and returns the templates and tilesets
// among them that no level has read before.
func (n *planner) surveyTiled(lvl *level.Level, s *game.Setup) (companions []game.File) {
	for _, path := range lvl.Files() {
		id := n.ids.Of(path)
		if isTiledProject(path) && n.setups[id] != nil && n.setups[id].ClassFile == "" { // it may lie above the class file
			n.setups[id] = s
		}
		if n.tiled.used[id] || n.setups[id] != nil {
			continue
		}
		n.tiled.used[id] = true
		raw, text, err := n.project.Read(path)
		if err != nil { // it was only looked for
			continue
		}
		if isTiledProject(path) || strings.Contains(text.Text, "<objecttypes") {
			n.addTiledProject(game.File{Path: nearby(path)}, s)
		} else if isTiled(level.DetectFormat(path, []byte(raw))) {
			companions = append(companions, game.File{Path: nearby(path), Role: game.Level})
			n.setups[id] = s
		}
	}
	if editor, ok := n.editor.(*propertyEditor); ok {
		n.noteUses(editor, lvl, s)
	}
	return companions
}

// nearby returns a full path as it is seen from the working directory.
func nearby(path string) string {
	here, err := filepath.Abs(".")
	if err != nil {
		return path
	}
	relative, err := filepath.Rel(here, path)
	if err != nil {
		return path
	}
	return relative
}

// addTiledProjects adds those among the files, which no map need use.
func (n *planner) addTiledProjects(files []game.File) {
	for _, f := range files {
		if isTiledProject(f.Path) {
			n.addTiledProject(f, n.project.SetupOf(f))
		}
	}
}

func (n *planner) addTiledProject(f game.File, s *game.Setup) {
	id := n.ids.Of(f.Path)
	if slices.ContainsFunc(n.tiled.projects, func(other game.File) bool { return n.ids.Of(other.Path) == id }) {
		return
	}
	n.tiled.projects = append(n.tiled.projects, f)
	n.setups[id] = cmp.Or(n.setups[id], s)
	if _, text, err := n.project.Read(f.Path); err == nil {
		noteMemberTypes(text, n.tiled.memberTypes)
	}
}

func (n *planner) noteUses(r *propertyEditor, lvl *level.Level, s *game.Setup) {
	isTemplate := slices.Contains([]string{".tx", ".tj"}, gamefs.Extension(lvl.Name()))
	for o := range lvl.All() {
		_, builtins := private.Level(lvl).Builtins(o)
		if len(builtins) == 0 { // it is in none of Tiled's files
			continue
		}
		class := o.Properties().Class().Name()
		if r.inFamily(class, s) {
			for v := range bag.List(o) {
				n.tiled.oldHasParts = n.tiled.oldHasParts || isPartOf(v.Name, r.Old)
			}
		}
		origins, _ := bag.Explain(o, r.Old)
		for _, from := range origins {
			if from.Layer == bag.Default || from.Pos.Line == 0 {
				continue
			}
			id := n.ids.Of(from.Pos.File)
			if n.tiled.uses[id] == nil {
				n.tiled.uses[id] = map[lineAndColumn]use{}
			}
			u := n.tiled.uses[id][placeOf(from.Pos)]
			if r.inFamily(class, s) {
				u.byFamily = true
			} else if !isTemplate || class != "object" { // a template may leave the class to its objects
				u.otherClass = class
			}
			n.tiled.uses[id][placeOf(from.Pos)] = u
		}
	}
}

// editTiledProjects edits the files of types that the levels use, and those among the files.
func (n *planner) editTiledProjects(files []game.File) {
	for _, f := range n.tiled.projects {
		d := &levelDocument{document: readDocument(n.project, f.Path), project: n.project, setup: n.setups[n.ids.Of(f.Path)]}
		if d.text == nil {
			n.take(d.document)
			continue
		}
		d.problems, d.root = report.Collector{}, nil // no level's format need be able to read it
		if n.outlineTiled(d, true) {
			n.level(d)
		}
		n.take(d.finish())
		isGiven := func(given game.File) bool { return n.ids.Of(given.Path) == n.ids.Of(f.Path) }
		if d.rewrite != nil && !slices.ContainsFunc(files, isGiven) {
			n.warn(d.edits[0].pos(), "this file is outside the paths; other maps that use it keep the old name, until the same rename is run on them")
		}
	}
}

// outlineTiled makes a document's root a list of all that has a class or custom properties in
// one of Tiled's files, and reports whether the file can be read.
func (n *planner) outlineTiled(d *levelDocument, isProject bool) bool {
	o := &tiledOutline{file: d.text, memberTypes: n.tiled.memberTypes, spots: map[spotKey][]spot{}, isProject: isProject}
	if err := o.read(); err != nil {
		d.problems.Add(game.Problems(d.text.Name, err)...)
		return false
	}
	if d.loaded != nil {
		o.takeClasses(d.loaded, n.Of == Property)
	}
	if editor, ok := n.editor.(*propertyEditor); ok {
		o.followUses(d, editor, n.tiled.uses[game.Identity(d.text.Name)])
		o.refuseOverlap(d, editor, n.tiled.oldHasParts)
	}
	for _, e := range o.unstated {
		if n.Of == Class {
			e.Class = ""
		}
	}
	d.root, d.tiled = &level.Element{Children: o.things}, o
	return true
}

// takeClasses gives things that state no class the one that Tiled's sort of thing has, and
// if asked the one from their template or their tile.
func (o *tiledOutline) takeClasses(lvl *level.Level, inherited bool) {
	classes := map[lineAndColumn]string{}
	for object := range lvl.All() {
		if info := lvl.Info(object); !info.InPrefab {
			classes[placeOf(info.Pos)] = object.Properties().Class().Name()
		}
	}
	builtins, _ := private.Level(lvl).Builtins(lvl.Root())
	for _, e := range o.things {
		if class := classes[placeOf(e.Pos)]; e.Class == "" && (inherited || slices.Contains(builtins, class)) {
			e.Class = class
		}
	}
}

// followUses has a property renamed wherever objects of the family take it from, whatever
// class the template or the tile has. It refuses a place that is no custom property, or
// that serves other objects too.
func (o *tiledOutline) followUses(d *levelDocument, r *propertyEditor, uses map[lineAndColumn]use) {
	found := map[lineAndColumn]bool{}
	for _, e := range slices.Clone(o.things) {
		for i, p := range e.Properties {
			u, isKin := uses[placeOf(p.Pos)], r.inFamily(e.Class, d.setup)
			if names.Alike("custom."+p.Name, r.Old) && u.byFamily {
				e.Properties[i].Name = r.Old
			} else if r.ageOf(p.Name, true) != isOld && !slices.Contains(formerNames(d.setup, r), p.Name) {
				continue
			}
			found[placeOf(p.Pos)] = true
			switch {
			case u.otherClass != "" && (u.byFamily || isKin):
				d.collide(p.Pos, "objects of class %s take %s from here too, and would lose it", u.otherClass, report.Quote(r.Old))
			case u.byFamily && !isKin:
				e.Class = r.Class
			}
		}
	}
	for _, at := range slices.SortedFunc(maps.Keys(uses), func(a, b lineAndColumn) int { return slices.Compare(a[:], b[:]) }) {
		if uses[at].byFamily && !found[at] {
			pos := diag.Position{File: o.file.Name, Line: at[0], Column: at[1]}
			d.problems.Addf(pos, diag.Error, diag.Dropped, "%s is no custom property here, but one of Tiled's own values or a part of a class or a list; "+
				"a member is renamed in its own class", report.Quote(r.Old))
			return
		}
	}
}

// refuseOverlap refuses a new name that would stand for a part of another property, or whose
// parts would stand for other properties, since a level joins both with dots.
func (o *tiledOutline) refuseOverlap(d *levelDocument, r *propertyEditor, oldHasParts bool) {
	isTemplate := slices.Contains([]string{".tx", ".tj"}, gamefs.Extension(d.text.Name))
	for _, e := range o.things {
		servesAnyClass := isTemplate && e.Class == "object"
		if !r.inFamily(e.Class, d.setup) && !servesAnyClass {
			continue
		}
		for _, p := range e.Properties {
			switch {
			case r.ageOf(p.Name, true) == isOld:
			case isPartOf(r.New, p.Name):
				d.collide(p.Pos, "%s would be read as a part of %s", report.Quote(r.New), report.Quote(p.Name))
			case oldHasParts && isPartOf(p.Name, r.New):
				d.collide(p.Pos, "%s would be read as a part of %s", report.Quote(p.Name), report.Quote(r.New))
			}
		}
	}
}

// isPartOf reports whether a name is like that of a member or an item of another.
func isPartOf(name, whole string) bool {
	for i, c := range name {
		if c == '.' && names.Alike(name[:i], whole) {
			return true
		}
	}
	return false
}

// formerNames returns the other names under which the old property is read.
func formerNames(s *game.Setup, r *propertyEditor) []string {
	if p := declared(s.Class(r.Class), r.Old); p != nil {
		return append(p.FormerNames(), p.Name())
	}
	return nil
}
