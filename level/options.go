package level

import (
	"cmp"
	"io/fs"

	"go.uber.org/zap"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/templates"
)

// Options say how to load a level. The zero value suits most games. Paths are of
// the level's fs.FS, or for [Open] of the operating system.
type Options struct {
	// Logger receives warnings. With nil they go to standard error.
	Logger *zap.Logger
	// Strict checks every value at load, and makes each warning an error.
	Strict bool
	// Registry has the Go types. With nil it is the one that [Register] fills.
	Registry *Registry
	// Sinks are told of objects as they come and go, from the load on.
	Sinks []Sink

	// ClassFile is the class file. If it is empty, classes.xml is looked for
	// beside the level and in the folders above it.
	ClassFile string
	// Classes, if not nil, are used instead of any class file.
	Classes []*classdef.Class
	// TemplateFiles are the templates files, of which the later wins. If there
	// are none, templates.xml is looked for like classes.xml.
	TemplateFiles []string
	// Templates, if not nil, is used instead of any templates file.
	Templates *templates.Set
	// Mounts maps the first folder of a prefab's path, such as "MOD", to a folder.
	Mounts map[string]string

	// Format is the level file's format. With nil it is told by content and extension.
	Format Format
	// FS has the prefabs, classes and templates of a level from [Read],
	// [FromEtree] or [New]. With nil there are none.
	FS fs.FS
	// Root is the folder that files referred to by a level from [Open] must stay
	// in, mounts aside. If it is empty, it is the repository that holds the level,
	// and outside a repository there is no bound.
	//
	// It is also the folder that the paths inside Overlays start from. If it is empty, they
	// start from the repository, or outside one from the working folder. For a level in an
	// fs.FS, they then start from the top of that.
	Root string
	// Overlays are folders that change the game's files without touching them, for a difficulty
	// setting or a mod. A file in an overlay applies to the file at the same path below Root.
	// Overlays apply in order, and the later wins.
	//
	// An overlay's templates or class file changes only the entries that it lists. A level file
	// whose root is <patch> overrides, removes and adds objects, as an <instance> does. Any
	// other file replaces the game's, or adds one. No save puts an overlay's values into a file
	// of the game.
	Overlays []string

	// Shared lets several levels use the same parsed files and catalogues. With nil the level
	// parses each file itself, and has catalogues of its own.
	Shared *Shared

	// BinaryUpdates makes [Level.Update], [Level.Broadcast] and [Level.Reply] write a compact
	// form in place of XML. The server and its clients must then load the same objects; see
	// [ErrFilesDiffer].
	BinaryUpdates bool

	Limits Limits
}

// Limits bound what a hostile file can cost. A zero field takes its default.
type Limits struct {
	// Bytes is the size of one file after gunzip: 256 MiB, and at most 2 GiB.
	Bytes int64
	// Depth is how deeply objects nest: 512.
	Depth int
	// Objects is the number of objects with prefabs expanded: 5 million.
	Objects int
}

func (l Limits) orDefaults() Limits {
	return Limits{
		Bytes:   min(cmp.Or(max(l.Bytes, 0), textfile.DefaultLimit), 1<<31-1),
		Depth:   cmp.Or(max(l.Depth, 0), xmlsrc.DefaultDepth),
		Objects: min(cmp.Or(max(l.Objects, 0), 5_000_000), 1<<28),
	}
}
