package game

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/level"
)

// Read returns a file's bytes, and its text.
func Read(path string) (string, *textfile.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", nil, Problems(path, err)
	}
	defer func() { _ = f.Close() }()
	var size int64
	if info, err := f.Stat(); err == nil {
		size = info.Size()
	}
	raw, err := textfile.ReadAll(path, f, size, textfile.DefaultLimit)
	if err != nil {
		return "", nil, Problems(path, err)
	}
	text, err := textfile.Decode(path, raw, textfile.DefaultLimit)
	return raw, text, err
}

// splitName returns a file's base name and extension in lower case, without
// the endings that say nothing about its format.
func splitName(path string) (base, extension string) {
	base, extension = gamefs.Split(path)
	return strings.ToLower(base), extension
}

// roleByName is all that can be said of a file with no readable content. Empty
// YAML and CSV files are too common to be taken for lost levels.
func roleByName(path string) Role {
	base, extension := splitName(path)
	switch format := level.FormatFor(extension); {
	case extension == ".lua":
		return Script
	case format == nil, format.Name() == "yaml", format.Name() == "csv":
		return Unrelated
	case base == "templates":
		return Templates
	case base == "classes" && format == level.XML():
		return Classes
	}
	return Level
}

func (p *Project) roleOf(path string) Role {
	base, extension := splitName(path)
	byName := roleByName(path)
	if isBinary(path) {
		if byName == Script {
			return Unrelated // compiled
		}
		return byName
	}
	if byName == Script || extension == ".xml" && byName != Level {
		return byName // a load would take it for that, whatever it holds
	}
	raw, text, err := Read(path)
	if err != nil || strings.TrimSpace(text.Text) == "" {
		return byName
	}
	format := level.DetectFormat(path, []byte(raw))
	switch {
	case format == level.XML():
		return xmlRole(text, byName != Unrelated, p.SetupOf(File{Path: path}))
	case format == nil && extension != ".xml" && (level.FormatFor(extension) == nil || !isBrokenLevel(text)):
		return Unrelated
	case format == nil:
		return max(byName, Level)
	case format.Name() != "json" && format.Name() != "yaml", !strings.Contains(strings.ToLower(text.Text), "templates"):
		return Level
	}
	doc, err := format.Decode(&level.Source{Name: path, Text: text.Text})
	if err != nil && base == "templates" || err == nil && doc.Root != nil && names.Alike(doc.Root.Class, "templates") {
		return Templates
	}
	return Level
}

// isBinary looks at the start of a file, so that textures and music are not read whole.
func isBinary(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	head := make([]byte, 512)
	n, _ := io.ReadFull(f, head)
	if bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		z, err := gzip.NewReader(io.MultiReader(bytes.NewReader(slices.Clone(head[:n])), f))
		if err != nil {
			return true
		}
		n, _ = io.ReadFull(z, head)
	}
	head = head[:n]
	for _, utf16 := range []string{"\xff\xfe", "\xfe\xff", "<\x00", "\x00<"} {
		if bytes.HasPrefix(head, []byte(utf16)) {
			return false
		}
	}
	return bytes.IndexByte(head, 0) >= 0
}

var levelKey = regexp.MustCompile(`"(class|tiledversion)"\s*:`)

// isBrokenLevel reports whether a file that no format claims has a level's keys,
// and is malformed. One that is well-formed is some other program's.
func isBrokenLevel(text *textfile.File) bool {
	_, extension := splitName(text.Name)
	return strings.HasSuffix(extension, "json") && levelKey.MatchString(text.Text) && !json.Valid([]byte(text.Text))
}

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
	switch {
	case root == "templates":
		return Templates
	case root == "classes":
		return Classes
	case slices.Contains(levelRoots, root), s.Class(root) != nil:
		return Level
	case slices.Contains(foreignRoots, root), !declared && (foreign || rich > withValues):
		return Unrelated
	case !usualName && !declared && (scanner.Err() != nil || withValues == 0):
		return Unrelated
	}
	return Level
}
