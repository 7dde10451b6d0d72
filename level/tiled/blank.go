package tiled

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/level"
)

// statedInJSON has the attributes that Tiled's JSON states even at their defaults.
var statedInJSON = fieldsByKey(map[string]string{
	"object":      "name= x=0 y=0 width=0 height=0 rotation=0 visible=true",
	"layer":       "name= x=0 y=0 opacity=1 visible=true",
	"group":       "name= x=0 y=0 opacity=1 visible=true",
	"objectgroup": "name= x=0 y=0 opacity=1 visible=true draworder=topdown",
	"imagelayer":  "name= x=0 y=0 opacity=1 visible=true image=",
})

// blank returns the node of a new thing, as Tiled would write one that has only a class, a
// tile and a template.
func (s *survey) blank(tag string, e *level.Element) (*node, error) {
	n := &node{tag: tag}
	for _, name := range sourceAttributes {
		if text := ownValue(e, name); text != "" && tag == "object" {
			if err := s.setSource(n, change{name: name, text: text}); err != nil {
				return nil, err
			}
		}
	}
	s.stateDefaults(n)
	switch tag {
	case "layer":
		if err := s.addCells(n); err != nil {
			return nil, err
		}
	case "tile":
		if _, ok := parseID(ownValue(e, "id")); !ok {
			return nil, errors.New("a new tile needs the id of its place in the tileset")
		}
		n.set("id", strings.TrimSpace(ownValue(e, "id")))
	case "frame":
		n.set("tileid", "0")
		n.set("duration", "100") // as Tiled's editor gives a new frame
	}
	read, err := s.read(n)
	switch {
	case err != nil:
		return nil, err
	case len(read.doubts) > 0:
		return nil, errors.New(read.doubts[0].Message)
	case read.Class != e.Class && e.Class != read.kind.class: // which stands for no class
		n.set(s.classAttribute(tag), e.Class)
	}
	return n, nil
}

func (s *survey) stateDefaults(n *node) {
	if n.tag == "object" {
		n.set("x", "0")
		n.set("y", "0")
	}
	if s.isXML || n.has("template") {
		return
	}
	for _, stated := range statedInJSON[n.tag] {
		name, text, _ := strings.Cut(stated, "=")
		n.set(name, text)
	}
	if n.tag == "object" {
		n.set(s.classAttribute(n.tag), "")
	}
	if n.tag == "object" && s.statesOpacity() {
		n.set(opacity, "1")
	}
}

// setClass gives a thing another class, in the attribute that has its present one.
func (s *survey) setClass(n *node, class string) {
	name := s.classAttribute(n.tag)
	if n.attr("class") != "" {
		name = "class"
	} else if n.attr("type") != "" && (n.tag == "object" || n.tag == "tile") {
		name = "type"
	}
	n.set(name, class)
}

// classAttribute returns the name under which the file's version of Tiled writes a class.
func (s *survey) classAttribute(tag string) string {
	if tag != "object" && tag != "tile" || s.top.attr("version") == "1.9" {
		return "class"
	}
	return "type"
}

// addCells makes a new tile layer as large as the map, and empty.
func (s *survey) addCells(layer *node) error {
	data := layer.editableChild("data")
	data.set("encoding", "csv")
	width, _ := parseID(s.top.attr("width"))
	height, _ := parseID(s.top.attr("height"))
	if s.infinite && !s.isXML {
		width, height = 0, 0
	}
	layer.set("width", fmt.Sprint(width))
	layer.set("height", fmt.Sprint(height))
	if s.infinite {
		return nil
	}
	count := uint64(width) * uint64(height)
	if count == 0 || count > uint64(s.limits.Bytes)/uint64(len("0, ")) {
		return fmt.Errorf("a layer can't have the map's size of %d by %d cells", width, height)
	}
	data.text = "\n" + rows(slices.Values(slices.Repeat([]string{"0"}, int(count))), layer.attr("width"), 0) + "\n"
	return nil
}

// statesOpacity reports whether the file is from a Tiled whose objects have an opacity.
func (s *survey) statesOpacity() bool {
	var major, minor int
	_, err := fmt.Sscanf(s.top.attr("tiledversion"), "%d.%d", &major, &minor)
	return err == nil && (major > 1 || major == 1 && minor >= 12)
}
