package slot

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/level"
)

const (
	formatName = "save slot"
	// formatVersion is the one that is written, and the newest that is read.
	formatVersion = 1
	rootTag       = "slot"
	levelTag      = "level"
	// deepest is well above any level's limit on nesting, which a restore applies.
	deepest = 1 << 13
)

// contents is what a slot's file says.
type contents struct {
	current string
	levels  map[string]saveGame
}

// saveGame is the text of one level's state, which is known to be sound. It stays part of its
// file, so that warnings give places in that.
type saveGame struct {
	file       *textfile.File
	start, end int
}

func saveGameOf(name string, lvl *level.Level) (saveGame, error) {
	var text strings.Builder
	if err := lvl.SaveGame(&text); err != nil {
		return saveGame{}, fmt.Errorf("level %q: %w", name, err)
	}
	return saveGame{file: textfile.New("save game of "+name, text.String()), end: text.Len()}, nil
}

func (g saveGame) document() *delta.Document {
	doc, _ := delta.ReadSaveGame(xmlsrc.ElementAt(g.file, g.start, deepest)) // it is sound
	return doc
}

func (c contents) encode() (string, error) {
	doc := xmlsrc.NewDocument()
	root := doc.CreateElement(rootTag)
	root.CreateAttr("version", strconv.Itoa(formatVersion))
	root.CreateAttr("current", c.current)
	for _, name := range slices.Sorted(maps.Keys(c.levels)) {
		game := c.levels[name]
		inner, err := xmlsrc.ToDocument(textfile.New(game.file.Name, game.file.Text[game.start:game.end]))
		if err != nil {
			return "", err
		}
		e := root.CreateElement(levelTag)
		e.CreateAttr("name", name)
		copyElements(e, inner.Root())
	}
	return xmlsrc.Finish(doc)
}

// copyElements adds a copy of an element to a parent, without the old indentation.
func copyElements(parent, original *etree.Element) {
	e := parent.CreateElement(original.FullTag())
	for _, a := range original.Attr {
		xmlsrc.AppendAttr(e, a.FullKey(), a.Value)
	}
	for _, child := range original.ChildElements() {
		copyElements(e, child)
	}
}

// decode checks the whole file, so that damage shows now and not when its level is entered.
func decode(name, raw string) (contents, error) {
	file, err := textfile.Decode(name, raw, textfile.DefaultLimit)
	if err != nil {
		return contents{}, err
	}
	root, err := xmlsrc.Parse(file, deepest, nil)
	if err == nil {
		err = checkRoot(root)
	}
	if err != nil {
		return contents{}, err
	}
	c := contents{levels: map[string]saveGame{}}
	for _, e := range root.Children {
		if err := c.readLevel(e); err != nil {
			return contents{}, err
		}
	}
	current, says := root.Attr("current")
	if _, has := c.levels[current]; !says || current != "" && !has {
		return contents{}, damaged(root, "it lacks its current level, %s", report.Quote(current))
	}
	c.current = current
	return c, nil
}

func checkRoot(root *xmlsrc.Element) error {
	text, _ := root.Attr("version")
	switch version, err := strconv.Atoi(text); {
	case root.Name != rootTag:
		return refuse(root, "this is no %s: its root is %s, not <%s>", formatName, report.Quote(root.Name), rootTag)
	case err != nil || version < 1:
		return damaged(root, "its version is %s", report.Quote(text))
	case version > formatVersion:
		return refuse(root, "the %s is of version %d, from a newer program; this one reads up to version %d", formatName, version, formatVersion)
	}
	return nil
}

func (c contents) readLevel(e *xmlsrc.Element) error {
	name, _ := e.Attr("name")
	switch _, repeated := c.levels[name]; {
	case e.Name != levelTag:
		return damaged(e, "it has an element %s", report.Quote(e.Name))
	case name != path.Clean(name):
		return damaged(e, "%s is no name for a level", report.Quote(name))
	case repeated:
		return damaged(e, "it has level %s twice", report.Quote(name))
	case len(e.Children) != 1:
		return damaged(e, "level %s has %d save games, not one", report.Quote(name), len(e.Children))
	}
	game := e.Children[0]
	if _, err := delta.ReadSaveGame(game); err != nil {
		return err
	}
	c.levels[name] = saveGame{e.File, game.Start, game.End}
	return nil
}

func refuse(e *xmlsrc.Element, format string, args ...any) error {
	return report.Errorf(e.Pos(), diag.Syntax, format, args...)
}

func damaged(e *xmlsrc.Element, format string, args ...any) error {
	return refuse(e, "the "+formatName+" is damaged: "+format, args...)
}
