package tiled

import (
	"regexp"
	"strings"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/tiled/internal/mapmerge"
)

func init() {
	level.RegisterFormat(tmx{})
	level.RegisterFormat(tmj{})
	level.RegisterFormat(world{})
}

type tmx struct{ mapmerge.XML }

func (tmx) Name() string         { return "tmx" }
func (tmx) Extensions() []string { return []string{".tmx", ".tsx", ".tx"} }

func (tmx) Decode(src *level.Source) (*level.Document, error) { return decode(src) }

func (tmx) Detect(src *level.Source) bool {
	scanner := xmlsrc.NewScanner(textfile.New(src.Name, src.Text), nil)
	for token := scanner.Next(); token != xmlsrc.Open; token = scanner.Next() {
		if token == xmlsrc.Done {
			return false
		}
	}
	attr := func(name string) string {
		a, _ := xmlsrc.FindAttr(src.Text, scanner.Attrs, name)
		return a.Value(src.Text)
	}
	root := strings.ToLower(scanner.Name)
	if root == kindOfFile(src.Name) {
		return true
	}
	// Tiled writes 0 or 1, so a word marks a converted map whose class is "map".
	converted := attr("infinite") == "true" || attr("infinite") == "false"
	return root == "map" && attr("orientation") != "" && attr("tilewidth") != "" && !converted
}

type tmj struct{ mapmerge.JSON }

func (tmj) Name() string         { return "tmj" }
func (tmj) Extensions() []string { return []string{".tmj", ".tsj", ".tj"} }

func (tmj) Decode(src *level.Source) (*level.Document, error) { return decode(src) }

func (tmj) Detect(src *level.Source) bool {
	if kindOfFile(src.Name) == "map" && startsWithLayers(src.Text) {
		return true
	}
	has := rootKeys(src.Text)
	named := kindOfFile(src.Name) != "" && len(has) > 0 && !has["children"]
	return named || kindOfJSON(src.Text, has) != ""
}

type world struct{ mapmerge.World }

const worldExtension = ".world"

func (world) Name() string         { return "world" }
func (world) Extensions() []string { return []string{worldExtension} }

func (world) Decode(src *level.Source) (*level.Document, error) { return decodeWorld(src) }

// Detect asks for the type too where the file's name doesn't promise a world.
func (world) Detect(src *level.Source) bool {
	listsMaps, typed := false, false
	for key, kind := range datatree.FirstKeys(src.Text, "{") {
		switch strings.ToLower(key) {
		case "class", "children", "layers":
			return false
		case "maps", "patterns":
			listsMaps = listsMaps || kind == datatree.List
		case "type":
			typed = true
		}
	}
	named := gamefs.Extension(src.Name) == worldExtension
	return named && listsMaps || typed && (named || listsMaps) && worldType.MatchString(src.Text)
}

// startsWithLayers spares a map the pass over its layers, which the other telling keys follow.
func startsWithLayers(text string) bool {
	for key, kind := range datatree.FirstKeys(text, "{") {
		if kind == datatree.List {
			return key == "layers"
		}
	}
	return false
}

// rootKeys returns the keys of a JSON file's root, in lower case.
func rootKeys(text string) map[string]bool {
	has := map[string]bool{}
	for key := range datatree.FirstKeys(text, "{") {
		has[strings.ToLower(key)] = true
	}
	return has
}

var (
	templateType = regexp.MustCompile(`(?i)"type"\s*:\s*"template"`)
	worldType    = regexp.MustCompile(`(?i)"type"\s*:\s*"world"`)
)

// kindOfJSON returns the root element that a file's keys show, or "". Before Tiled 1.0
// a file didn't state its type.
func kindOfJSON(text string, has map[string]bool) string {
	hasTiles := has["tilecount"] || has["imagewidth"] || has["tiledversion"] || has["type"] && has["tiles"]
	switch {
	case has["layers"] && (has["tilewidth"] || has["orientation"]):
		return "map"
	case has["children"]:
		return ""
	case has["tilewidth"] && has["tileheight"] && has["name"] && hasTiles:
		return "tileset"
	case has["object"] && has["type"] && templateType.MatchString(text):
		return "template"
	}
	return ""
}

// kindOfFile returns the root element that a file's extension promises, or "".
func kindOfFile(name string) string {
	switch gamefs.Extension(name) {
	case ".tmx", ".tmj":
		return "map"
	case ".tsx", ".tsj":
		return "tileset"
	case ".tx", ".tj":
		return "template"
	}
	return ""
}
