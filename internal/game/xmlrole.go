package game

import (
	"regexp"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// levelRoots are roots that mean a level in any file. foreignRoots are those of
// the other XML that lies about in a game's repository.
var (
	levelRoots   = []string{"level", "scene", "prefab", "group", "instance"}
	foreignRoots = strings.Fields(`html svg p div h1 h2 a img picture details table project solution package packages
		manifest resources plist configuration assembly module component testsuite testsuites coverage rss feed
		tileset template textureatlas font collada`)
)

// xmlRole judges XML by its first elements. Any element may be a class, so a
// file is a level unless something speaks against it.
func xmlRole(text *textfile.File, usualName bool, s *Setup) Role {
	var (
		root                       string
		foreign, declared, bare    bool
		elements, withValues, rich int
	)
	scanner := xmlsrc.NewScanner(text, nil)
	for token := scanner.Next(); token != xmlsrc.Done && elements < 200; token = scanner.Next() {
		if token == xmlsrc.Open {
			if elements++; elements == 1 {
				root = names.Fold(scanner.Name)
				_, foreign = xmlsrc.FindAttr(text.Text, scanner.Attrs, "xmlns")
			}
			foreign = foreign || strings.Contains(scanner.Name, ":")
			declared = declared || s.Class(xmlsrc.DecodeName(scanner.Name)) != nil
			if bare = len(scanner.Attrs) == 0; !bare {
				withValues++
			}
		} else if bare && (token == xmlsrc.Text || token == xmlsrc.CDATA) {
			rich, bare = rich+1, false
		}
	}
	if role := rootRole(root, s); role != Unrelated {
		return role
	}
	malformed := scanner.Err() != nil
	if role := rootRole(lastEndTag(text.Text), s); malformed && role != Unrelated {
		return role
	}
	switch {
	case slices.Contains(foreignRoots, root):
		return Unrelated
	case declared, malformed && usualName && !foreign: // what was read of it is too little to speak against it
		return Level
	case malformed:
		return doubtful
	case foreign, rich > withValues, !usualName && withValues == 0:
		return Unrelated
	}
	return Level
}

// rootRole returns the role of a file whose root, by its folded name, leaves no doubt.
func rootRole(root string, s *Setup) Role {
	switch {
	case root == "templates":
		return Templates
	case root == "classes":
		return Classes
	case slices.Contains(levelRoots, root), s.Class(root) != nil:
		return Level
	case root == prefab.PatchTag:
		return Patch
	}
	return Unrelated
}

var endTag = regexp.MustCompile(`</([^\s<>]+)\s*>\s*$`)

// lastEndTag returns the folded name of the end tag that finishes a text, or "".
func lastEndTag(text string) string {
	if m := endTag.FindStringSubmatch(text[max(len(text)-256, 0):]); m != nil {
		return names.Fold(m[1])
	}
	return ""
}
