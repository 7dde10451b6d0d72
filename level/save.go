package level

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// ErrChanged refuses to overwrite a file that someone else has changed since it
// was loaded or saved.
var ErrChanged = atomicfile.ErrChanged

var errNoPath = errors.New("the level was not opened from a path on disk; use SaveAs or WriteTo")

// WriteTo writes the current state as a level file, in the format, encoding and
// compression that it was read in. What has not changed keeps its bytes.
func (l *Level) WriteTo(w io.Writer) (int64, error) {
	if err := l.scene.sync(); err != nil {
		return 0, err
	}
	return l.scene.writeTo(w, notCurrent)
}

func (s *scene) writeTo(w io.Writer, absent store.Mark) (int64, error) {
	r := s.render(absent)
	if s.main.format != nil || !s.main.Form.Plain() {
		raw, err := s.encode(s.main, r)
		if err != nil {
			return 0, err
		}
		r = rendering{{text: raw}}
	}
	return r.WriteTo(w)
}

// Save replaces the file of a level from [Open] with the current state,
// atomically. It does not commit. It fails with [ErrChanged] rather than lose
// someone else's work. A file that a value was pushed into is saved too.
func (l *Level) Save() error {
	if err := l.scene.sync(); err != nil {
		return err
	}
	return l.save(notCurrent, nil)
}

// SaveAs atomically writes the current state to any path: in the format of its
// extension, or else the level's own. It refuses a format that would lose
// something; see [Level.Export]. [Level.Save] keeps its path.
func (l *Level) SaveAs(path string) error {
	if l.storage.disk && sameFile(path, l.path) {
		return l.Save()
	}
	for _, f := range l.scene.writable() {
		if f != l.scene.main && l.scene.unsaved(f) {
			return fmt.Errorf("save %s first: it has values that were pushed out of the level", diag.Printable(f.Name))
		}
	}
	var out strings.Builder
	format, own := FormatFor(extensionOf(path)), l.Format()
	if format == nil || slices.Contains(own.Extensions(), extensionOf(path)) {
		if _, err := l.WriteTo(&out); err != nil {
			return err
		}
	} else if dropped, err := l.Export(&out, format); err != nil {
		return err
	} else if err := refuseLoss(dropped); err != nil {
		return err
	}
	return atomicfile.Write(path, out.String())
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// Export writes the current state afresh in a format, as UTF-8. It returns a
// warning for each thing that the format can't hold. Instances stay instances.
func (l *Level) Export(w io.Writer, format Format) (diag.List, error) {
	s := l.scene
	encoder, ok := format.(Encoder)
	if format == nil {
		return nil, errors.New("the format is nil")
	} else if !ok {
		return nil, fmt.Errorf("the format %s can't be written", format.Name())
	}
	if err := s.sync(); err != nil {
		return nil, err
	}
	var problems report.Collector
	r := s.render(notCurrent)
	root, err := s.main.tree(r, true, &problems)
	if err != nil {
		return nil, err
	}
	s.main.reportMarkup(&problems)
	text, dropped, err := encoder.Encode(root, nil)
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	problems.Add(dropped...)
	return problems.List(), err
}

// reportMarkup warns of what an [Element] has no room for.
func (f *file) reportMarkup(problems *report.Collector) {
	if f.translation != nil {
		problems.Add(f.omitted...)
		return
	}
	scanner := xmlsrc.NewScanner(f.File, nil)
	scanner.MaxDepth = len(f.Text)
	for token := scanner.Next(); token != xmlsrc.Done; token = scanner.Next() {
		if markup := f.Text[scanner.Start:scanner.End]; token == xmlsrc.Other && !isDeclaration(markup) {
			problems.Addf(f.position(scanner.Start), diag.Warning, diag.Dropped, "%s is left out", report.Quote(markup))
		}
	}
}

func isDeclaration(markup string) bool {
	return strings.EqualFold(strings.Fields(markup)[0], "<?xml")
}

// Etree returns the current state as an etree document, for an engine that
// holds its own XML.
func (l *Level) Etree() (*etree.Document, error) {
	s := l.scene
	var (
		out strings.Builder
		err error
	)
	if s.main.format != nil {
		_, err = l.Export(&out, XML())
	} else if err = s.sync(); err == nil {
		_, err = s.render(notCurrent).WriteTo(&out)
	}
	if err != nil {
		return nil, err
	}
	return xmlsrc.ToDocument(textfile.New(l.Name(), out.String()))
}

func refuseLoss(list diag.List) error {
	problems := report.Collector{Strict: true}
	problems.Add(list...)
	return problems.List().Err()
}

func (f *file) encoder() (Encoder, error) {
	encoder, ok := f.format.(Encoder)
	if !ok && f.format != nil {
		return nil, fmt.Errorf("%s: a %s file is only read, never written; make one that can be edited with levelio convert or Level.Export",
			diag.Printable(f.Name), f.format.Name())
	}
	return encoder, nil
}

// encode returns the bytes that store a rendering of a file.
func (s *scene) encode(f *file, r rendering) (string, error) {
	encoder, err := f.encoder()
	if err != nil || r.is(f.Text) {
		return f.loaded, err
	}
	if encoder == nil {
		return f.Form.Encode(r.String())
	}
	root, err := f.tree(r, false, new(report.Collector))
	if err != nil {
		return "", err
	}
	text, dropped, err := encoder.Encode(root, s.sourceOf(f))
	if err == nil {
		err = refuseLoss(dropped)
	}
	if err != nil {
		return "", err
	}
	return f.stored.Form.Encode(text)
}

// renderFile returns any of the scene's files as a state has it.
func (s *scene) renderFile(f *file, absent store.Mark) rendering {
	if f == s.main {
		return s.render(absent)
	}
	return f.renderPushes()
}

// writable returns the files that a save may write. The level's own is last,
// since it relies on what was pushed into the others.
func (s *scene) writable() []*file {
	var list []*file
	for _, path := range slices.Sorted(maps.Keys(s.files)) {
		if f := s.files[path]; f != s.main && (len(f.pushes) > 0 || f.saved != f.Text) {
			list = append(list, f)
		}
	}
	return append(list, s.main)
}

// save writes nothing unless every file can be written. Seen has the bytes of
// files that others changed, and that may be overwritten.
func (l *Level) save(absent store.Mark, seen map[string]string) error {
	if !l.storage.disk {
		return errNoPath
	} else if l.blueprint.editing {
		return errEditing
	}
	s := l.scene
	type job struct {
		file     *file
		old, raw string
	}
	var jobs []job
	for _, f := range s.writable() {
		raw, err := s.encode(f, s.renderFile(f, absent))
		if err != nil {
			return err
		}
		old, shown := seen[f.path]
		if !shown {
			old = f.onDisk
		}
		if raw != old || f == s.main {
			if err := atomicfile.Verify(f.path, old); err != nil {
				return fmt.Errorf("save %s: %w", diag.Printable(f.Name), err)
			}
		}
		jobs = append(jobs, job{f, old, raw})
	}
	for _, j := range jobs {
		if j.raw != j.old {
			if err := atomicfile.Replace(j.file.path, j.old, j.raw); err != nil {
				return err
			}
		}
		j.file.onDisk, j.file.saved = j.raw, s.renderFile(j.file, notBlueprint).String()
	}
	if l.savedPlay = nil; absent == notCurrent {
		l.savedPlay = s.playSoFar()
	}
	return nil
}
