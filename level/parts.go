package level

import (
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

// rewriter calls a [Document.Rewrite]. It remembers the last answer, since a save asks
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
// file. A [Document.Rewrite] needs its parts, if it has any, and only the level's own file has those.
func pushable(f *fileset.File) error {
	if decoded, ok := f.Document().(*adapter); ok && decoded.hasParts {
		return fmt.Errorf("%s: a value can't be pushed into a file that is saved together with others; open that file to edit it", diag.Printable(f.Name))
	}
	return f.Document().Writable()
}

// staleFiles returns the files that a reload must read again. Play that was saved lies
// in the level's own file and its parts together, so those then go together.
func (l *Level) staleFiles() map[*fileset.File]bool {
	files, stale := l.loader.Files(), map[*fileset.File]bool{}
	var together []*fileset.File
	for _, f := range files.All() {
		stale[f] = files.Stale(f)
		if l.savedPlay != nil && (f == l.loader.Main() || f.IsPart()) {
			together = append(together, f)
		}
	}
	if slices.ContainsFunc(together, func(f *fileset.File) bool { return stale[f] }) {
		for _, f := range together {
			stale[f] = true
		}
	}
	return stale
}

// reconcile returns a scene whose parts agree with each other, given one that was loaded
// from unsaved edits and other people's changes. The files that it mends count as unsaved.
func (l *Level) reconcile(fresh *scene, given map[string]string, kept []carried) (*scene, []carried, error) {
	decoded := adapterOf(fresh.loader.Main())
	if decoded == nil || !decoded.hasParts || !slices.ContainsFunc(kept, func(c carried) bool { return c.unsaved }) {
		return fresh, kept, nil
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
			return fresh, nil, err
		}
		given[f.Path], mended = raw, true
		if i := slices.IndexFunc(kept, func(c carried) bool { return c.Path == f.Path }); i >= 0 {
			kept[i].unsaved = true
		} else {
			kept = append(kept, carried{f, true})
		}
	}
	if !mended {
		return fresh, kept, nil
	}
	fresh = l.newScene(given, true)
	return fresh, kept, fresh.load()
}

// refuseMisplacedCopy returns an error if what a [Document.Rewrite] makes would not be the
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
