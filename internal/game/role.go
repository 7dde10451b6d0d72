package game

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/conflict"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/textfile"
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

// unsaved returns the bytes that stand in for some files, if the options have any.
func (p *Project) unsaved() gamefs.Unsaved {
	unsaved, _ := p.Options.FS.(gamefs.Unsaved)
	return unsaved
}

// Read is like the function [Read], but gives a file as the project's loads see it.
func (p *Project) Read(path string) (string, *textfile.File, error) {
	raw, isUnsaved := p.unsaved()[path]
	if !isUnsaved {
		return Read(path)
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

// roleByName is all that can be said of a file with no readable content. YAML and CSV
// files that are empty or unreadable are too common to be taken for lost levels unasked,
// and many programs call a file of theirs .world.
func roleByName(path string) Role {
	base, extension := splitName(path)
	switch format := level.FormatFor(extension); {
	case extension == ".lua":
		return Script
	case format == nil, format.Name() == "world":
		return Unrelated
	case format.Name() == "yaml", format.Name() == "csv":
		return doubtful
	case base == "templates":
		return Templates
	case base == "classes" && format == level.XML():
		return Classes
	}
	return Level
}

func (p *Project) roleOf(path string) Role {
	_, extension := splitName(path)
	byName := roleByName(path)
	if byName != doubtful && isBinary(path) {
		if byName == Script {
			return Unrelated // compiled
		}
		return byName
	}
	if byName == Script || extension == ".xml" && byName != Level {
		return byName // a load would take it for that, whatever it holds
	}
	_, file, err := Read(path)
	switch {
	case err != nil && byName == doubtful:
		return Level // nothing says that it isn't one
	case err != nil:
		return byName
	}
	text := strings.ReplaceAll(file.Text, "\x00", "") // a crash leaves zeros where it lost data
	if strings.TrimSpace(text) == "" {
		return byName
	}
	// A merge conflict belongs to whatever either side is.
	ours, theirs := conflict.Sides(text)
	role := p.roleByContent(path, ours)
	if ours != theirs && (role == Unrelated || role == doubtful) {
		role = p.roleByContent(path, theirs)
	}
	return role
}

// RoleOf returns the role of one file. Without its neighbours to go by, what may be left of a
// level counts as one.
func (p *Project) RoleOf(path string) Role {
	if role := p.roleOf(path); role != doubtful {
		return role
	}
	return Level
}

func mayHaveOtherRoot(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "templates") || strings.Contains(text, "patch")
}

func (p *Project) roleByContent(path, text string) Role {
	base, extension := splitName(path)
	format, named := level.DetectFormat(path, []byte(text)), level.FormatFor(extension)
	switch {
	case format == nil:
		return unclaimedRole(path, text, p.SetupOf(File{Path: path}))
	case format == level.XML():
		role := xmlRole(textfile.New(path, text), roleByName(path) == Level, p.SetupOf(File{Path: path}))
		if role != Level && role != Templates && role != Classes && role != Patch && named != nil && named != format {
			return unclaimedRole(path, text, p.SetupOf(File{Path: path})) // it may only start with a stray "<"
		}
		return role
	case format.Name() != "json" && format.Name() != "yaml", !mayHaveOtherRoot(text):
		return Level
	}
	doc, err := format.Decode(&level.Source{Name: path, Text: text})
	if err != nil && base == "templates" || err == nil && doc.Root != nil && names.Alike(doc.Root.Class, "templates") {
		return Templates
	}
	if err == nil && doc.Root != nil && rootRole(names.Fold(doc.Root.Class), p.SetupOf(File{Path: path})) == Patch {
		return Patch
	}
	return Level
}

// unclaimedRole judges a file that no format knows for its own: another program's, or a
// damaged level, which is told by what is left of it.
func unclaimedRole(path, text string, s *Setup) Role {
	base, extension := splitName(path)
	named := level.FormatFor(extension)
	switch {
	case extension == ".xml":
		return Level
	case extension == ".world" && worldKey.MatchString(sampleOf(text)):
		return Level
	case named == nil, extension == ".world":
		return rootRole(lastEndTag(text), s)
	case named.Name() == "csv":
		return gridRole(base, text, named)
	case extension == ".tsx" && !strings.Contains(text, "tilewidth="):
		return Unrelated // TypeScript
	case named.Name() == "tmx", named.Name() == "tmj":
		return Level
	}
	role := dataRole(text, named.Name() != "yaml")
	if role == Level && base == "templates" {
		return Templates
	}
	return role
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
	// Zeros also stand in UTF-16, and in a level that is damaged.
	for _, ofText := range []string{"\xff\xfe", "\xfe\xff", "<", "\x00<"} {
		if bytes.HasPrefix(head, []byte(ofText)) {
			return false
		}
	}
	return bytes.IndexByte(head, 0) >= 0
}

// sampleSize is how much of a file is searched for signs of a level.
const sampleSize = 64 << 10

func sampleOf(text string) string { return text[:min(len(text), sampleSize)] }

// settle gives each doubtful file its role: a broken level if the folder has a level
// with the same ending, and otherwise none.
func settle(files []File) {
	type kind struct{ folder, extension string }
	kindOf := func(f File) kind {
		_, extension := splitName(f.Path)
		return kind{filepath.Dir(f.Path), extension}
	}
	ofLevels := map[kind]bool{}
	for _, f := range files {
		if f.Role == Level {
			ofLevels[kindOf(f)] = true
		}
	}
	for i, f := range files {
		if f.Role == doubtful && ofLevels[kindOf(f)] {
			files[i].Role = Level
		} else if f.Role == doubtful {
			files[i].Role = Unrelated
		}
	}
}
