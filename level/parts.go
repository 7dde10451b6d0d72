package level

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/source"
)

// rewriter calls a [documentHooks.Rewrite]. It remembers the last answer, since a save asks
// once for each file.
type rewriter struct {
	rewrite func(root *Element) (map[string]string, error)

	mu    sync.Mutex
	root  *Element
	texts map[string]string
	err   error
}

func (r *rewriter) textsOf(root *Element) (map[string]string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.root == nil || !sameElements(r.root, root) {
		r.root = root
		r.texts, r.err = r.rewrite(root)
	}
	return r.texts, r.err
}

// textOf returns what the revision makes of the decoded file, or of one of its parts.
func (r *revisedElements) textOf(f *fileset.File) source.Text {
	if r.from.rewriter == nil {
		return source.Text{Content: f.Text}
	}
	texts, err := r.from.rewriter.textsOf(r.root)
	if text, changed := texts[f.Name]; changed {
		return source.Text{Content: text}
	}
	return source.Text{Content: f.Text, Err: err}
}

// partOf returns a part as a revision of the level's own file has it.
func partOf(revision source.Revision, part *fileset.File) source.Revision {
	revised, _ := revision.(*revisedElements) // only a Format has parts
	return revised.textOf(part)
}

// refuseChangedParts returns an error if writing only the level's own file would lose a change.
func (l *Level) refuseChangedParts(revision source.Revision) error {
	for _, f := range l.loader.Files().All() {
		if !f.IsPart() {
			continue
		}
		encoded, err := f.Encode(partOf(revision, f))
		if err != nil {
			return err
		}
		if encoded.String() != f.OnDisk() {
			return fmt.Errorf("a change belongs in %s, which only Save writes", diag.Printable(f.Name))
		}
	}
	return nil
}

// pushable returns an error unless a value can be pushed into a prefab or a templates
// file. A [documentHooks.Rewrite] needs its parts, if it has any, and only the level's own file has those.
func pushable(f *fileset.File) error {
	if decoded, ok := f.Document().(*adapter); ok && decoded.hasParts {
		return fmt.Errorf("%s: a value can't be pushed into a file that is saved together with others; open that file to edit it", diag.Printable(f.Name))
	}
	return f.Document().Writable()
}

// staleFiles returns the files that a reload must read again.
func (l *Level) staleFiles() []*fileset.File {
	files := l.loader.Files()
	return l.withSavedPlay(slices.DeleteFunc(files.All(), func(f *fileset.File) bool { return !files.Stale(f) }))
}

// withSavedPlay adds to some files those that must be read again with them. Play that was
// saved lies in the level's own file and its parts together.
func (l *Level) withSavedPlay(stale []*fileset.File) []*fileset.File {
	if l.savedPlay == nil || !slices.ContainsFunc(stale, l.holdsObjects) {
		return stale
	}
	return slices.DeleteFunc(l.loader.Files().All(), func(f *fileset.File) bool { return !l.holdsObjects(f) && !slices.Contains(stale, f) })
}

// holdsObjects reports whether a file is the level's own or one of its parts.
func (l *Level) holdsObjects(f *fileset.File) bool { return f == l.loader.Main() || f.IsPart() }

// reconcile returns a scene whose parts agree with each other, given one that was loaded
// from unsaved edits and other people's changes. The files that it mends count as unsaved.
func (l *Level) reconcile(fresh *scene, r reloading) (*scene, error) {
	decoded, hasEdits := adapterOf(fresh.loader.Main()), false
	for _, origin := range r.origins {
		hasEdits = hasEdits || origin.Saved != nil
	}
	if decoded == nil || !decoded.hasParts || !hasEdits {
		return fresh, nil
	}
	root := *decoded.entries[0].Element
	texts, _ := decoded.rewriter.rewrite(&root) // files that can't be written now are left as they are
	mended := false
	for _, f := range fresh.loader.Files().All() {
		text, rewritten := texts[f.Name]
		if !rewritten || text == f.Text {
			continue
		}
		raw, err := f.Form.Encode(text)
		if err != nil {
			return fresh, err
		}
		origin, fromMemory := r.origins[f.Path]
		if !fromMemory {
			origin.OnDisk = f.OnDisk()
		}
		origin.Saved = cmp.Or(origin.Saved, f.File)
		r.given[f.Path], r.origins[f.Path], mended = raw, origin, true
	}
	if !mended {
		return fresh, nil
	}
	fresh = l.newScene(r.given, true)
	return fresh, fresh.load()
}

// refuseMisplacedCopy returns an error if what a [documentHooks.Rewrite] makes would not be the
// same level at another path.
func (l *Level) refuseMisplacedCopy(path string) error {
	main := l.loader.Main()
	decoded := adapterOf(main)
	if decoded == nil || decoded.rewriter == nil {
		return nil
	}
	refuse := func(format string, args ...any) error {
		return fmt.Errorf("%s can't be saved as %s: %s", diag.Printable(main.Name), diag.Printable(path), fmt.Sprintf(format, args...))
	}
	from, to, known := gamefs.Extension(main.Path), gamefs.Extension(path), decoded.format.Extensions()
	if from != to && slices.Contains(known, from) && slices.Contains(known, to) {
		return refuse("a %s file is only edited, and never made into a %s file", from, to)
	}
	folder := filepath.Dir(main.Path)
	if l.fs.OnDisk() {
		if !sameFile(folder, filepath.Dir(path)) {
			return refuse("the paths in it start at its folder, so a copy must lie in that too")
		}
		return nil
	}
	for _, f := range l.loader.Files().All() {
		relative, err := filepath.Rel(folder, f.Path)
		if readByFormat := f.Document() == nil && f.Path != l.loader.ClassPath(); err != nil || !readByFormat {
			continue
		}
		if _, err := os.Stat(filepath.Join(filepath.Dir(path), relative)); err != nil {
			return refuse("it needs %s, which is not found from there", diag.Printable(relative))
		}
	}
	return nil
}
