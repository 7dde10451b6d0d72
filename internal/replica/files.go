package replica

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/wire"
)

// fileEntry is how an update knows one of the server's files.
type fileEntry struct {
	// name has no folder, since those differ from machine to machine and are nobody else's business.
	name   string
	digest uint64
	// isPrefab is true of a file that a copy may have had no reason to read yet.
	isPrefab bool
}

// fileList has all of a level's files, or else the prefabs of an update's spawns.
type fileList struct {
	entries    []fileEntry
	isComplete bool
}

// ownFile is one of this copy's files.
type ownFile struct {
	fileEntry
	file *fileset.File
}

// fileDigest caches the digest of a file's bytes.
type fileDigest struct {
	onDisk string
	digest uint64
}

// entryOf digests a file's text, so that its encoding, compression and line ends make no difference.
func (g *Log) entryOf(f *fileset.File, isPrefab bool) fileEntry {
	known, cached := g.digests[f]
	if !cached || known.onDisk != f.OnDisk() {
		text := f.Text
		if f.OnDisk() != f.Loaded() {
			if saved, err := textfile.Decode(f.Name, f.OnDisk(), textfile.DefaultLimit); err == nil {
				text = saved.Text
			}
		}
		if g.digests == nil {
			g.digests = map[*fileset.File]fileDigest{}
		}
		known = fileDigest{f.OnDisk(), digestOf(0, lineEnds.Replace(text))}
		g.digests[f] = known
	}
	return fileEntry{diag.Printable(path.Base(strings.ReplaceAll(f.Path, `\`, "/"))), known.digest, isPrefab}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ownFiles returns the files of a level and of its catalogues.
func (g *Log) ownFiles(main *load.Loader) []ownFile {
	var list []ownFile
	inUse := map[*fileset.File]bool{}
	for loaders := []*load.Loader{main}; len(loaders) > 0; loaders = loaders[1:] {
		ld := loaders[0]
		if inUse[ld.Main()] {
			continue
		}
		for _, f := range ld.Files().All() {
			inUse[f] = true
			list = append(list, ownFile{g.entryOf(f, ld.IsPrefab(f)), f})
		}
		for _, c := range ld.Catalogues() {
			if c.Level != nil {
				loaders = append(loaders, c.Level.Loader())
			}
		}
	}
	maps.DeleteFunc(g.digests, func(f *fileset.File, _ fileDigest) bool { return !inUse[f] })
	return list
}

func (g *Log) allFiles(ld *load.Loader) fileList {
	list := fileList{isComplete: true}
	for _, f := range g.ownFiles(ld) {
		list.add(f.fileEntry)
	}
	return list
}

func (x *fileList) add(e fileEntry) {
	if !slices.Contains(x.entries, e) {
		x.entries = append(x.entries, e)
	}
}

// differences returns a warning for each file that is not as the server has it. A file whose
// text the other side has under any name is no difference. With everyPrefab, neither side is
// excused for lacking one.
func (g *Log) differences(ld *load.Loader, servers fileList, everyPrefab bool) diag.List {
	if len(servers.entries) == 0 {
		return nil
	}
	own := g.ownFiles(ld)
	ours, theirs := newFileIndex(), newFileIndex()
	for _, f := range own {
		ours.add(f.fileEntry)
	}
	for _, e := range servers.entries {
		if !ours.digests[e.digest] {
			theirs.names[e.name] = true
		}
		theirs.digests[e.digest] = true
	}
	var problems report.Collector
	warn := func(file, message string) {
		problems.Addf(diag.Position{File: file}, diag.Warning, diag.Differs, "%s", message)
	}
	isExpected := func(e fileEntry) bool { return servers.isComplete && (everyPrefab || !e.isPrefab) }
	told := map[string]bool{} // a catalogue may have read the same file
	for _, f := range own {
		switch {
		case theirs.digests[f.digest] || told[f.file.Name]:
		case theirs.names[f.name]:
			warn(f.file.Name, "the file differs from the server's")
		case isExpected(f.fileEntry):
			warn(f.file.Name, "the server has no such file")
		}
		told[f.file.Name] = true
	}
	for _, e := range servers.entries {
		if !ours.digests[e.digest] && !ours.names[e.name] && isExpected(e) {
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

func (x fileIndex) add(e fileEntry) { x.names[e.name], x.digests[e.digest] = true, true }

// otherObjects returns the error for a binary update whose numbers would mean other objects here.
func (g *Log) otherObjects(ld *load.Loader, servers fileList) error {
	var causes []string
	for _, d := range g.differences(ld, servers, true) {
		causes = append(causes, d.Pos.File+": "+d.Message)
	}
	if len(causes) == 0 {
		causes = []string{"the files are the same, so one copy has edits or Go classes that the other lacks"}
	}
	return fmt.Errorf("%w: %s", ErrFiles, strings.Join(causes, "; "))
}

func (x *fileList) write(w *wire.Writer) {
	w.Count(len(x.entries))
	for _, e := range x.entries {
		w.Text(e.name)
		w.Digest(e.digest)
		w.Byte(flagIf(1, e.isPrefab))
	}
}

func (x *fileList) read(r *wire.Reader) {
	for left := r.Length(); left > 0 && r.Err() == nil; left-- {
		x.entries = append(x.entries, fileEntry{r.Text(), r.Digest(), r.Byte() != 0})
	}
}

// text returns the list as XML has it: "name:digest", or for a prefab "name:digest?", apart by slashes.
func (x *fileList) text() string {
	items := make([]string, len(x.entries))
	for i, e := range x.entries {
		items[i] = e.name + ":" + strconv.FormatUint(e.digest, 16)
		if e.isPrefab {
			items[i] += "?"
		}
	}
	return strings.Join(items, "/")
}

func (x *fileList) parse(text string) error {
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '/' }) {
		item, isPrefab := strings.CutSuffix(item, "?")
		colon := strings.LastIndexByte(item, ':')
		digest, err := strconv.ParseUint(item[colon+1:], 16, 64)
		if colon < 0 || err != nil {
			return fmt.Errorf("%s is no file with its digest", report.Quote(item))
		}
		x.entries = append(x.entries, fileEntry{item[:colon], digest, isPrefab})
	}
	return nil
}
