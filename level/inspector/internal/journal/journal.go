// Package journal keeps a level's unsaved edits in a file, so that they outlast the program.
//
// Each running program has a journal of its own, and holds a lock on it. The operating system
// releases the lock however the program ends. So a journal without a lock is abandoned, and the
// next program may take it over.
package journal

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/fileset"
)

const extension = ".zip"

// Journal is one program's file for one level. It is not safe for concurrent use.
type Journal struct {
	path string
	lock *flock.Flock
}

func at(path string) *Journal { return &Journal{path, flock.New(path + ".lock")} }

// prefixOf starts the name of each journal of a level.
func prefixOf(levelPath string) string {
	name, sum := []rune(filepath.Base(levelPath)), sha256.Sum256([]byte(levelPath))
	return fmt.Sprintf("%s-%x-", string(name[:min(len(name), 40)]), sum[:8])
}

// New returns a journal in a folder. Nothing is made there until it has edits to keep.
func New(folder, levelPath string) *Journal {
	return at(filepath.Join(folder, prefixOf(levelPath)+rand.Text()[:8]+extension))
}

// Left is a journal of a program that has ended.
type Left struct {
	*Journal
	Written time.Time
}

// Abandoned takes over the level's journals that no program holds, and returns them with the
// latest first. The caller closes those that it doesn't go on with.
func Abandoned(folder, levelPath string) []Left {
	entries, _ := os.ReadDir(folder) // a write will say what is wrong with the folder
	var found []fs.FileInfo
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), prefixOf(levelPath)) || !strings.HasSuffix(e.Name(), extension) {
			continue
		}
		if info, err := e.Info(); err == nil {
			found = append(found, info)
		}
	}
	slices.SortFunc(found, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var left []Left
	for _, info := range found {
		j := at(filepath.Join(folder, info.Name()))
		if free, _ := j.lock.TryLock(); free {
			left = append(left, Left{j, info.ModTime()})
		}
	}
	return left
}

// Levels returns the paths of the levels that have abandoned journals in a folder.
func Levels(folder string) []string {
	entries, _ := os.ReadDir(folder) // a write will say what is wrong with the folder
	var paths []string
	for _, e := range entries {
		if !strings.HasSuffix(e.Name(), extension) {
			continue
		}
		j := at(filepath.Join(folder, e.Name()))
		if path := levelOf(j.path); strings.HasPrefix(e.Name(), prefixOf(path)) && j.isAbandoned() {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (j *Journal) isAbandoned() bool {
	free, _ := j.lock.TryLock()
	return free && j.lock.Unlock() == nil
}

// Path returns the journal's file.
func (j *Journal) Path() string { return j.path }

// Read returns what was last written.
func (j *Journal) Read() ([]fileset.Draft, error) { return unpack(j.path) }

// Write replaces what the journal has. Without drafts it removes the file.
func (j *Journal) Write(drafts []fileset.Draft) error {
	if len(drafts) == 0 {
		return j.remove()
	}
	if err := os.MkdirAll(filepath.Dir(j.path), 0o700); err != nil {
		return err
	}
	if _, err := j.lock.TryLock(); err != nil { // nobody else knows a new name
		return err
	}
	data, err := pack(drafts)
	if err != nil {
		return err
	}
	return atomicfile.Write(j.path, data)
}

func (j *Journal) remove() error {
	if !j.lock.Locked() {
		return nil
	}
	if err := os.Remove(j.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return j.release()
}

// SetAside renames a journal that can't be used, so that only a person will open it, and
// returns its path.
func (j *Journal) SetAside() string {
	aside := filepath.Join(filepath.Dir(j.path), "unused-"+filepath.Base(j.path))
	if os.Rename(j.path, aside) != nil {
		aside = j.path
	}
	_ = j.release() // a lock that stays does no harm
	return aside
}

func (j *Journal) release() error {
	err := j.lock.Unlock()
	_ = os.Remove(j.lock.Path()) // on Windows another program may be trying it
	return err
}

// Close leaves the journal to the next program.
func (j *Journal) Close() error { return j.lock.Unlock() }
