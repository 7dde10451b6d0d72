package replica

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/wire"
)

// fileEntry is how an update knows one of the server's files.
type fileEntry struct {
	// name has no folder, since those differ from machine to machine and are nobody else's business.
	name string
	// digests are of the file on disk, and of what a save of the blueprint would make it.
	digests [2]uint64
	// isPrefab is true of a file that a copy may have had no reason to read yet.
	isPrefab bool
}

// fileList has all of a level's files, or else the prefabs of an update's spawns.
type fileList struct {
	entries    []fileEntry
	isComplete bool
}

func (x *fileList) add(e fileEntry) {
	if !slices.Contains(x.entries, e) {
		x.entries = append(x.entries, e)
	}
}

func (x *fileList) write(w *wire.Writer) {
	w.Count(len(x.entries))
	for _, e := range x.entries {
		w.Text(e.name)
		w.Digest(e.digests[0])
		w.Digest(e.digests[1])
		w.Byte(flagIf(1, e.isPrefab))
	}
}

func (x *fileList) read(r *wire.Reader) {
	for left := r.Length(); left > 0 && r.Err() == nil; left-- {
		x.entries = append(x.entries, fileEntry{r.Text(), [2]uint64{r.Digest(), r.Digest()}, r.Byte() != 0})
	}
}

// text returns the list as XML has it. Slashes part the entries, each of which is two digests of
// 16 hexadecimal digits, a space or for a prefab a question mark, and the name.
func (x *fileList) text() string {
	items := make([]string, len(x.entries))
	for i, e := range x.entries {
		mark := ' '
		if e.isPrefab {
			mark = '?'
		}
		items[i] = fmt.Sprintf("%016x%016x%c%s", e.digests[0], e.digests[1], mark, e.name)
	}
	return strings.Join(items, "/")
}

func (x *fileList) parse(text string) error {
	const digits = 16
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '/' }) {
		if len(item) <= 2*digits {
			return fmt.Errorf("%s is too short for a file and its digests", report.Quote(item))
		}
		onDisk, firstErr := strconv.ParseUint(item[:digits], 16, 64)
		edited, secondErr := strconv.ParseUint(item[digits:2*digits], 16, 64)
		if firstErr != nil || secondErr != nil {
			return fmt.Errorf("%s does not start with a file's digests", report.Quote(item))
		}
		x.entries = append(x.entries, fileEntry{item[2*digits+1:], [2]uint64{onDisk, edited}, item[2*digits] == '?'})
	}
	return nil
}
