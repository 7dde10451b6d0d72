package game

import (
	"regexp"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/names"
)

// dataKey finds keys in JSON and YAML with no regard to the structure around them.
var dataKey = regexp.MustCompile(`(?m)(?:^|[{,"'])[ \t-]*([^\s"'{}\[\],:]+)["']?[ \t]*:[ \t]*`)

var levelKeys = []string{"class", "properties", "children", "class_id", "parameters_data", "tiledversion", "tilewidth", "layers", "tilesets"}

// keySigns is which of a level's keys a text has.
type keySigns struct {
	has map[string]bool
	// first is the level's key that the text starts with, if any.
	first string
	// mistyped is true if one of them has a slip in it.
	mistyped bool
}

func keySignsOf(text string) keySigns {
	signs, sample := keySigns{has: map[string]bool{}}, sampleOf(text)
	for i, m := range dataKey.FindAllStringSubmatchIndex(sample, -1) {
		key := names.Fold(sample[m[2]:m[3]])
		if !slices.Contains(levelKeys, key) {
			key = diag.Suggest(key, slices.Values(levelKeys))
			signs.mistyped = signs.mistyped || key != ""
		}
		// A schema has "properties" too, and describes a "class" with a map.
		if value := sample[m[1]:]; key == "class" && strings.IndexAny(value, "{[\r\n") == 0 {
			continue
		}
		signs.has[key] = true
		if i == 0 {
			signs.first = key
		}
	}
	return signs
}

// hasLevelKeys reports whether JSON or YAML has keys that hardly meet outside a level.
func hasLevelKeys(text string) bool {
	signs := keySignsOf(text)
	has := signs.has
	return has["class"] && has["properties"] && has["children"] ||
		signs.first == "class" && signs.mistyped && (has["properties"] || has["children"]) ||
		has["class_id"] && has["parameters_data"] ||
		has["tilewidth"] && has["layers"] && (has["tilesets"] || has["tiledversion"])
}

// isMalformedJSON takes comments and trailing commas, as the formats do.
func isMalformedJSON(text string) bool {
	_, err := datatree.ParseJSON(text, datatree.Limits{Depth: 1 << 10, Unfolded: 1 << 8})
	return err != nil
}

var levelKey = regexp.MustCompile(`"(class|class_id|parameters_data|tiledversion)"\s*:`)

// worldKey finds what is left of one of Tiled's worlds.
var worldKey = regexp.MustCompile(`"(fileName|regexp|multiplierX|onlyShowAdjacentMaps)"\s*:`)

// dataRole judges JSON or YAML that no format claims.
func dataRole(text string, isJSON bool) Role {
	switch {
	case hasLevelKeys(text), hasLevelRoot(text):
		return Level
	case !isJSON && strings.Contains(strings.TrimRight(text, ": \t\r\n"), ":"), isJSON && !isMalformedJSON(text):
		return Unrelated
	case levelKey.MatchString(text):
		return Level
	}
	return doubtful
}

var rootClass = regexp.MustCompile(`(?im)^[ \t{"']*class["']?[ \t]*:[ \t"']*(\w+)`)

// hasLevelRoot reports whether the first class in JSON or YAML is a usual root.
func hasLevelRoot(text string) bool {
	m := rootClass.FindStringSubmatch(sampleOf(text))
	return m != nil && (names.Alike(m[1], "level") || names.Alike(m[1], "templates"))
}
