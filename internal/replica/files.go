package replica

import (
	"fmt"
	"maps"
	"math"
	"path"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
)

// ownFile is one of this copy's files.
type ownFile struct {
	fileEntry
	file *fileset.File
}

// fileDigests caches the digests of a file.
type fileDigests struct {
	onDisk   string
	revision int
	digests  [2]uint64
}

// entryOf takes no edits into account in a catalogue's file.
func (g *Log) entryOf(l *Level, f *fileset.File, isPrefab bool) fileEntry {
	known, cached := g.digests[f]
	if !cached || known.onDisk != f.OnDisk() {
		known = fileDigests{onDisk: f.OnDisk(), revision: -1}
		known.digests[0] = digestOfFile(f, f.OnDisk())
	}
	if known.revision != l.Tree.BlueprintRevision() {
		known.revision, known.digests[1] = l.Tree.BlueprintRevision(), known.digests[0]
		if l.Loader.Files().Get(f.Path) == f {
			if edited, err := f.Bytes(l.BlueprintOf(f)); err == nil && edited != f.OnDisk() {
				known.digests[1] = digestOfFile(f, edited)
			}
		}
	}
	if g.digests == nil {
		g.digests = map[*fileset.File]fileDigests{}
	}
	g.digests[f] = known
	return fileEntry{diag.Printable(path.Base(strings.ReplaceAll(f.Path, `\`, "/"))), known.digests, isPrefab}
}

// digestOfFile goes by the text that some bytes hold, so that encoding, compression and line ends
// make no difference.
func digestOfFile(f *fileset.File, raw string) uint64 {
	text := f.Text
	if raw != f.Loaded() {
		if decoded, err := textfile.Decode(f.Name, raw, math.MaxInt32); err == nil {
			text = decoded.Text
		}
	}
	return digestOf(0, lineEnds.Replace(text))
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ownFiles returns the files of a level and of its catalogues.
func (g *Log) ownFiles(l *Level) []ownFile {
	var list []ownFile
	inUse := map[*fileset.File]bool{}
	for loaders := []*load.Loader{l.Loader}; len(loaders) > 0; loaders = loaders[1:] {
		ld := loaders[0]
		if inUse[ld.Main()] {
			continue
		}
		for _, f := range ld.Files().All() {
			inUse[f] = true
			list = append(list, ownFile{g.entryOf(l, f, ld.IsPrefab(f)), f})
		}
		for _, c := range ld.Catalogues() {
			if c.Level != nil {
				loaders = append(loaders, c.Level.Loader())
			}
		}
	}
	maps.DeleteFunc(g.digests, func(f *fileset.File, _ fileDigests) bool { return !inUse[f] })
	return list
}

func (g *Log) allFiles(l *Level) fileList {
	list := fileList{isComplete: true}
	for _, f := range g.ownFiles(l) {
		list.add(f.fileEntry)
	}
	return list
}

// differences returns a warning for each file that is not as the server has it. A file whose
// text the other side has under any name is no difference. With everyPrefab, neither side is
// excused for lacking one.
func (g *Log) differences(l *Level, servers fileList, everyPrefab bool) diag.List {
	if len(servers.entries) == 0 {
		return nil
	}
	own := g.ownFiles(l)
	ours, theirs := newFileIndex(), newFileIndex()
	for _, f := range own {
		ours.names[f.name] = true
		ours.addText(f.fileEntry)
	}
	for _, e := range servers.entries {
		if !ours.hasTextOf(e) {
			theirs.names[e.name] = true
		}
		theirs.addText(e)
	}
	var problems report.Collector
	warn := func(file, message string) {
		problems.Addf(diag.Position{File: file}, diag.Warning, diag.Differs, "%s", message)
	}
	isExpected := func(e fileEntry) bool { return servers.isComplete && (everyPrefab || !e.isPrefab) }
	told := map[string]bool{} // a catalogue may have read the same file
	for _, f := range own {
		switch {
		case theirs.hasTextOf(f.fileEntry) || told[f.file.Name]:
		case theirs.names[f.name]:
			warn(f.file.Name, "the file differs from the server's")
		case isExpected(f.fileEntry):
			warn(f.file.Name, "the server has no such file")
		}
		told[f.file.Name] = true
	}
	for _, e := range servers.entries {
		if !ours.hasTextOf(e) && !ours.names[e.name] && isExpected(e) {
			warn(diag.Printable(e.name), "the server has this file, and this copy has not")
		}
	}
	return problems.List()
}

type fileIndex struct {
	names   map[string]bool
	digests map[uint64]bool
}

func newFileIndex() fileIndex { return fileIndex{map[string]bool{}, map[uint64]bool{}} }

func (x fileIndex) addText(e fileEntry) {
	x.digests[e.digests[0]], x.digests[e.digests[1]] = true, true
}

func (x fileIndex) hasTextOf(e fileEntry) bool {
	return x.digests[e.digests[0]] || x.digests[e.digests[1]]
}

// otherObjects returns the error for a binary update whose numbers would mean other objects here.
func (g *Log) otherObjects(l *Level, servers fileList) error {
	var causes []string
	for _, d := range g.differences(l, servers, true) {
		causes = append(causes, d.Pos.File+": "+d.Message)
	}
	if len(causes) == 0 {
		causes = []string{"the files are the same, so one copy has edits or Go classes that the other lacks"}
	}
	return fmt.Errorf("%w: %s", ErrFilesDiffer, strings.Join(causes, "; "))
}
