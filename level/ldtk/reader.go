package ldtk

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/slab"
	"github.com/propbag/propbag/level"
)

// reader is the reading of one project, or of one level of it.
type reader struct {
	*project
	format   format
	main     *level.Source
	problems report.Collector
	// files has those that were parsed, the main one first.
	files []*file

	// header is the project file's root, which is absent for a level's file without a project.
	header value
	rooms  []*room
	// roomByID goes by iid, and for old projects by uid.
	roomByID map[string]*room
	// lost has the classes of entities without a definition, by identifier.
	lost       map[string]*class
	references []reference
	builtin    map[string]bool
	// objects and expansion count towards the limits.
	objects   int
	expansion int64

	// These are room for what is kept of entities, and for what is needed while one is read.
	elements                slab.Of[level.Element]
	made                    slab.Of[entity]
	lists                   slab.Of[level.Property]
	properties              []level.Property
	exportedItems, ownItems []string
	cellText                []byte
	// fieldsSeen has the last element that was given each field.
	fieldsSeen map[string]*level.Element
}

func newReader(src *level.Source, f format) *reader {
	return &reader{
		project: &project{
			definitions: definitions{
				tilesets: map[int]*tileset{}, enums: map[string]*enum{}, valueNames: map[int]map[int]string{}, entityByUID: map[int]*class{},
			},
			limits: src.Limits(), byIID: map[string]*entity{}, elsewhere: map[string]location{},
			misplaced: map[string]bool{},
		},
		format: f, main: src, roomByID: map[string]*room{}, lost: map[string]*class{}, builtin: map[string]bool{},
		fieldsSeen: map[string]*level.Element{},
	}
}

// read returns the root, which may be nil after an error.
func (r *reader) read() *container {
	top := r.parse(r.main)
	switch {
	case top.absent():
		return nil
	case top.Get("layerInstances").Exists():
		r.root = r.readLevelFile(top)
	case r.format.alone:
		r.readHeader(top)
		r.root = r.readOnlyLevel()
	default:
		r.root = r.readProject(top)
	}
	r.checkReferences()
	for _, listed := range r.rooms {
		listed.header = value{} // which would keep its file's index
	}
	return r.root
}

// readHeader reads all of a project but what is in its levels, and returns its worlds.
func (r *reader) readHeader(header value) (worlds []*world) {
	r.header, r.toc = header, header.get("toc").part()
	r.readVersion(header.need("jsonVersion"))
	r.listsOldToc = r.version < firstWithTocData || slices.Contains(header.get("flags").texts(), "ExportOldTableOfContentData")
	r.readDefinitions(header.need("defs"))
	r.listRooms(&world{iid: header.get("dummyWorldIid").text(), layout: header.get("worldLayout").text()}, header.get("levels"))
	for v := range header.get("worlds").objects() {
		w := &world{iid: v.get("iid").text(), name: v.need("identifier").text(), layout: v.get("worldLayout").text()}
		worlds = append(worlds, w)
		r.listRooms(w, v.need("levels"))
	}
	if len(worlds) == 0 {
		header.need("levels")
	}
	return worlds
}

func (r *reader) readProject(header value) *container {
	worlds := r.readHeader(header)
	root := r.newContainer(r.projectClass, header)
	root.copyAttributes(header, "jsonVersion", "bgColor", "worldLayout")
	parents := map[*world]*container{}
	for i, v := range slices.Collect(header.get("worlds").objects()) {
		c := r.newContainer(r.worldClass, v)
		c.setName(v.get("identifier"))
		c.copyAttributes(v, "worldLayout")
		root.add(c)
		parents[worlds[i]] = c
	}
	for _, room := range r.rooms {
		parent := parents[room.world]
		if parent == nil {
			parent = root
		}
		parent.add(r.readRoom(room, r.openRoom(room)))
	}
	return root
}

// readOnlyLevel reads the level that [Only] names.
func (r *reader) readOnlyLevel() *container {
	r.partial = true
	var found []*room
	var known []string
	for _, room := range r.rooms {
		known = append(known, room.name)
		if name := r.format.only; name == room.name || name == room.world.name+"/"+room.name || name == room.iid && name != "" {
			found = append(found, room)
		}
	}
	switch name := report.Quote(r.format.only); len(found) {
	case 0:
		r.header.report(diag.Error, diag.UnknownObject, "the project has no level %s%s", name, diag.DidYouMean(r.format.only, slices.Values(known)))
	case 1:
		return r.readRoom(found[0], r.openRoom(found[0]))
	default:
		found[1].header.report(diag.Error, diag.UnknownObject, "%d levels are called %s; give one as WORLD/LEVEL, or by its iid", len(found), name)
	}
	return nil
}

// readLevelFile reads a level's own file, with the definitions of its project.
func (r *reader) readLevelFile(top value) *container {
	r.partial = true
	src, err := r.findProject()
	if list, worded := errors.AsType[diag.List](err); worded {
		r.problems.Add(list...)
	}
	if err == nil {
		r.readHeader(r.parse(src))
	} else {
		r.readDefinitions(top.nothing())
	}
	own := r.roomByID[roomID(top)]
	if own == nil || own.header.get("externalRelPath").absent() {
		own = &room{world: new(world), iid: top.get("iid").text(), x: top.get("worldX").integer(), y: top.get("worldY").integer()}
		r.readOnly = "no project beside or above this level's file lists it, so it is only read"
		top.warn(diag.MissingFile, "%s", r.readOnly)
	}
	return r.readRoom(own, top)
}

// findProject goes by LDtk's habit of naming the levels' folder after the project.
func (r *reader) findProject() (*level.Source, error) {
	folder := path.Base(path.Dir(filepath.ToSlash(r.main.Name)))
	src, err := r.main.Open("../" + folder + projectExtension)
	if _, worded := errors.AsType[diag.List](err); err == nil || worded && !errors.Is(err, fs.ErrNotExist) {
		return src, err
	}
	return r.main.Nearest("*" + projectExtension)
}

// admit counts an object, and reports whether the level still keeps to its limit.
func (r *reader) admit(v value) bool {
	r.objects++
	if r.objects == r.limits.Objects+1 {
		v.report(diag.Error, diag.Limit, "the level has more than the limit of %d objects", r.limits.Objects)
	}
	return r.objects <= r.limits.Objects
}

// expand counts bytes that repeat a definition, by which a small file can ask for a great
// deal. It reports whether the level still keeps to its limit.
func (r *reader) expand(v value, bytes int64) bool {
	if r.overLimit() {
		return false
	}
	r.expansion += bytes
	if r.overLimit() {
		v.report(diag.Error, diag.Limit, "the level expands to more than the limit of %d bytes", r.limits.Bytes)
	}
	return !r.overLimit()
}

// overLimit reports whether reading on is of no use.
func (r *reader) overLimit() bool {
	return r.objects > r.limits.Objects || r.expansion > r.limits.Bytes
}

// sizeOf returns the bytes of some texts and of the list that holds them.
func sizeOf(texts []string) (bytes int64) {
	const header = 16
	for _, text := range texts {
		bytes += header + int64(len(text))
	}
	return bytes
}

func (r *reader) newContainer(c *class, v value) *container {
	r.admit(v)
	e := &level.Element{Class: c.name, Inherited: c.defaults, Pos: v.pos(), ID: v.get("iid").text()}
	made := &container{element: e, class: c, objects: []part{v.part()}}
	made.copyAttributes(v, "iid")
	return made
}

func (c *container) add(child *container) {
	c.children = append(c.children, child)
	c.element.Children = append(c.element.Children, child.element)
}

func (c *container) setName(v value) {
	c.element.Properties = slices.Insert(c.element.Properties, 0, v.property("name", v.text()))
}

// set gives the container an attribute, unless the value is absent.
func (c *container) set(name string, v value) {
	if !v.absent() {
		c.element.Properties = append(c.element.Properties, v.property(name, v.text()))
	}
}

// copyAttributes is set for those that keep LDtk's names.
func (c *container) copyAttributes(object value, keys ...string) {
	for _, key := range keys {
		c.set(key, object.get(key))
	}
}
