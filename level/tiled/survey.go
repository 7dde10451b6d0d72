package tiled

import (
	"cmp"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// survey is a file that has been read a second time, for writing. It is made at the first
// edit, so that a level that is only played doesn't keep the file's nodes.
type survey struct {
	*reader
	top   *node
	isXML bool
	// nodes has each node of the file by its position.
	nodes map[diag.Position]*node
	// precedents has the first custom property of each name that a thing of each class has.
	precedents map[precedentKey]property
	// taken has the ids of the file's objects and layers, and next the first free one of each sort.
	taken map[id]bool
	next  map[string]uint32
	// last is the thing that was read last.
	last reading
}

type precedentKey struct{ class, name string }

// reading is what the reader makes of one thing. Its references are ids.
type reading struct {
	*level.Element
	subject
	// sheets are those that the thing inherits, the lowest first, and then its own.
	sheets []*sheet
	// doubts are the warnings about its values.
	doubts diag.List
}

func newSurvey(src *level.Source) (*survey, error) {
	s := &survey{
		reader: newReader(src), nodes: map[diag.Position]*node{}, precedents: map[precedentKey]property{},
		taken: map[id]bool{}, next: map[string]uint32{},
	}
	s.isXML = s.main.isXML()
	s.top = s.parse(s.main, kindOfFile(src.Name))
	if s.top != nil {
		s.readTypes()
		s.observe = s.notePrecedents
		s.root(s.top)
		s.index(s.top)
	}
	s.observe = func(read reading) { s.last = read }
	return s, s.problems.List().Err()
}

func (s *survey) index(n *node) {
	s.nodes[n.pos] = n
	s.noteID(n)
	if n.tag == "tileset" && n != s.top { // its objects are numbered apart, and are not edited here
		return
	}
	for _, child := range n.children {
		s.index(child)
	}
}

func (s *survey) notePrecedents(read reading) {
	for _, p := range read.sheets[len(read.sheets)-1].custom {
		key := precedentKey{read.Class, p.name}
		if _, known := s.precedents[key]; !known {
			s.precedents[key] = p
		}
	}
}

// read returns what a node, as it is now, would be read as. It leaves out the things in it.
func (s *survey) read(n *node) (reading, error) {
	fresh := newReader(s.main.Source)
	s.budget, s.halted, s.problems = fresh.budget, false, report.Collector{}
	s.warned, s.names, s.bearers, s.references = fresh.warned, fresh.names, fresh.bearers, nil
	if n.tag == "object" {
		s.object(n, false)
	} else {
		s.element(s.plain(n, kindOfTag(n.tag)))
	}
	problems := s.problems.List()
	s.last.doubts = slices.DeleteFunc(slices.Clone(problems), func(d diag.Diagnostic) bool { return d.Code != diag.BadValue })
	return s.last, problems.Err()
}

var kindsByTag = map[string]*kind{
	"map": mapKind, "object": objectKind, "chunk": chunkKind, "tileset": tilesetKind, "tile": tileKind, "frame": frameKind,
}

func kindOfTag(tag string) *kind { return cmp.Or(kindsByTag[tag], layerKinds[tag], holderKind) }

// write returns the file's text with another top node.
func (s *survey) write(top *node) (string, error) {
	if s.isXML {
		return s.writeXML(top)
	}
	return s.writeJSON(top)
}

// inheritedValues returns what an element has below its own properties.
func inheritedValues(e *level.Element) map[string]string {
	texts := map[string]string{}
	for _, layer := range e.Inherited {
		for _, p := range layer.Properties {
			texts[p.Name] = p.Text
		}
	}
	return texts
}

func effectiveValues(e *level.Element) map[string]string {
	texts := inheritedValues(e)
	for _, p := range e.Properties {
		texts[p.Name] = p.Text
	}
	return texts
}

// ownValue returns the text of an element's own property, or "".
func ownValue(e *level.Element, name string) string {
	for _, p := range slices.Backward(e.Properties) {
		if p.Name == name {
			return p.Text
		}
	}
	return ""
}
