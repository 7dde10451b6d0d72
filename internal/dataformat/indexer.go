package dataformat

import (
	"math"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/level"
)

// Opener returns a file that has been indexed as one level's document.
type Opener = func(format level.Format, src func() *level.Source) source.Document

// Index reads a file for a load, without making elements. It returns no opener for a
// file that decodes, but that a level may be unable to hold: the load will say why.
func (d Dialect) Index(src *level.Source) (Opener, diag.List, error) {
	x := indexer{reader: d.newReader(src, src, src.Limits(), forLoad), packer: newPacker()}
	read := x.jsonFile
	if d.YAML {
		read = x.yamlFile
	}
	if err := read(); err != nil {
		return nil, nil, placed(src, err)
	}
	if err := x.problems.List().Err(); err != nil {
		return nil, nil, err
	}
	if x.unstorable || len(x.objects) > x.limits.Objects || int64(x.packed.Len()) > min(x.limits.Bytes, math.MaxUint32) {
		return nil, nil, nil
	}
	indexed := x.done()
	indexed.omitted = x.omitted.List()
	open := func(format level.Format, src func() *level.Source) source.Document {
		return &document{index: indexed, dialect: d, format: format, source: src, inPieces: !d.YAML}
	}
	return open, x.problems.List(), nil
}

// indexer packs each object as soon as it has been read, and keeps no record of it.
type indexer struct {
	*reader
	*packer
	// These are used again for each object.
	record record
	plain  []property
	// unstorable is true if a name is empty, or a text is none that XML can hold.
	unstorable bool
}

func (x *indexer) yamlFile() error {
	file, err := x.parse(x.src.Text, x.limits, false)
	if err != nil {
		return err
	}
	x.file = file
	x.reserve(file.Size)
	x.node(file.Root)
	return nil
}

func (x *indexer) jsonFile() error {
	scanned, err := datatree.ScanJSON(x.src.Text, x.Limits(x.limits))
	if err != nil {
		return err
	}
	x.reserve(scanned.Size)
	switch root := scanned.Root(); {
	case !x.MapEditor:
		x.jsonObject(root)
	case x.isEditorList(root.Kind(), root.Start):
		x.open(editorRoot, "", root.Span)
		x.jsonChildren(root)
		x.close()
	}
	return nil
}

// jsonObject indexes an object and those below it. It builds nodes only for one that isn't plain.
func (x *indexer) jsonObject(v datatree.Value) {
	if children, isPlain := x.openPlain(v); isPlain {
		x.jsonChildren(children)
		x.close()
	} else {
		x.node(v.Outline())
	}
}

func (x *indexer) jsonChildren(list datatree.Value) {
	for child := range list.Items() {
		if x.stopped {
			return
		}
		x.jsonObject(child)
	}
}

// node indexes an object and those below it.
func (x *indexer) node(n *node) {
	rec := &x.record
	*rec = record{item: datatree.Item{Value: n}, leaves: rec.leaves[:0]}
	list := x.own(rec, int(x.depth)+1)
	if n.Kind != datatree.Map {
		return // it was refused
	}
	x.open(rec.className, rec.content, datatree.Span{Start: start(n), End: n.End})
	x.checkText(rec.className, rec.content)
	for _, l := range rec.leaves {
		x.add(property{l.name, l.text, l.key.Start})
		x.checkText(l.name, l.text)
		x.bare = x.bare || l.isBare()
	}
	x.children(list)
	x.close()
}

func (x *indexer) children(list *node) {
	if list == nil {
		return
	}
	if deferred := list.Deferred(); deferred.Exists() {
		x.jsonChildren(deferred)
		return
	}
	for _, child := range list.All() {
		if x.stopped {
			return
		}
		x.node(child.Value)
	}
}

func (x *indexer) checkText(name, text string) {
	x.unstorable = x.unstorable || name == "" || xmlsrc.Storable(name) != nil || xmlsrc.Storable(text) != nil
}
