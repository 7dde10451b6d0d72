package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// spawnAttributes are those that a spawn may give, whatever the game declares and the file has so far.
var spawnAttributes = strings.Fields("id x y width height rotation visible gid " + templateFile + " " + layerType)

// completion gives the things of one spawn or duplicate their ids, and what they inherit.
type completion struct{ *writer }

func (w *writer) complete(added, parent *level.Element) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.prepare(); err != nil {
		return err
	}
	c := completion{writer: w}
	if err := c.add(added, w.tagOf(parent)); err != nil {
		return refusal(cmp.Or(parent.Pos, w.root.Pos), added, err)
	}
	return nil
}

// tagOf returns the tag of an element whose parent is not known.
func (w *writer) tagOf(e *level.Element) string {
	parent := "objectgroup"
	if w.survey.top.tag == "tileset" {
		parent = "tileset"
	}
	return w.survey.tagOf(parent, e, cmp.Or(private.Element(e).Original, w.decoded[e.Pos]))
}

func (c *completion) add(e *level.Element, parentTag string) error {
	tag := c.survey.tagOf(parentTag, e, private.Element(e).Original)
	if !holds(parentTag, tag) {
		return nil // which the end of the edit refuses, unless it is moved by then
	}
	if err := c.giveID(e, tag); err != nil {
		return err
	}
	if private.Element(e).Original == nil {
		if err := c.inherit(e, tag); err != nil {
			return err
		}
	}
	for _, child := range e.Children {
		if err := c.add(child, tag); err != nil {
			return err
		}
	}
	return nil
}

func (c *completion) giveID(e *level.Element, tag string) error {
	counter, former := counterOf(tag), ownValue(e, "id")
	isSpawn := private.Element(e).Original == nil && len(e.Inherited) == 0
	switch {
	case counter == "":
		return nil
	case isSpawn && former != "":
		return errors.New("a new thing is given the map's next id, and can't choose one")
	}
	number := max(c.next[counter], c.survey.next[counter])
	if number > mostID {
		return fmt.Errorf("the map has used up its ids; %s is %d", counter, number)
	}
	c.next[counter] = number + 1
	fresh := level.Property{Name: "id", Text: strconv.FormatUint(uint64(number), 10)}
	e.Properties = append(slices.DeleteFunc(e.Properties, func(p level.Property) bool { return p.Name == "id" }), fresh)
	return nil
}

// inherit gives a spawned thing the values that it will have when it is read from the file.
func (c *completion) inherit(e *level.Element, tag string) error {
	n, err := c.survey.blank(tag, e)
	if err != nil {
		return err
	}
	read, err := c.survey.read(n)
	if err != nil {
		return err
	}
	if read.Class != e.Class {
		return fmt.Errorf("its tile or template gives it the class %s; spawn it as that", report.Quote(read.Class))
	}
	e.Inherited = slices.Clone(read.Inherited)
	if tag != "layer" {
		return nil
	}
	e.Text = strings.TrimSpace(n.child("data").text)
	size := slices.DeleteFunc(read.Properties, func(p level.Property) bool { return p.Name != "width" && p.Name != "height" })
	for _, p := range append(size, level.Property{Name: "encoding", Text: "csv"}) {
		if ownValue(e, p.Name) == "" {
			e.Properties = append(e.Properties, p)
		}
	}
	return nil
}

// unsetOfCells returns a change for each value that inherit gave a spawned tile layer, and
// that it has lost. One that play has spawned was given none.
func (s *survey) unsetOfCells(layer *level.Element) []change {
	var changes []change
	for _, name := range []string{"encoding", "width", "height"} {
		wasGiven := len(layer.Inherited) > 0 && (name == "encoding" || !s.infinite)
		if wasGiven && ownValue(layer, name) == "" {
			changes = append(changes, change{name: name, unset: true})
		}
	}
	return changes
}
