package level

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
)

// file is one of a level's files. Its text never changes; a save works out what
// differs from it.
type file struct {
	// File is the text as XML: the file's own, or a translation from its format.
	*textfile.File
	stored *textfile.File
	path   string
	// loaded are the bytes that the text came from, and onDisk those last read or written.
	loaded, onDisk string

	format Format // nil for XML
	*translation

	directives map[*node]*directives
	pushes     []push
	// saved is the blueprint's text at the last load or save. It is empty if
	// unsaved edits were carried through a reload.
	saved string
}

// position returns the place in the stored file of an offset into the XML.
func (f *file) position(offset int) diag.Position { return f.place(f.Position(offset)) }

func (f *file) place(p diag.Position) diag.Position {
	if f.translation != nil && p.Line > 0 && p.Line <= len(f.places) {
		return cmp.Or(f.places[p.Line-1], diag.Position{File: f.Name})
	}
	return p
}

// readText reads and decodes a file, once.
func (s *scene) readText(path string) (*file, error) {
	if f := s.files[path]; f != nil {
		return f, nil
	}
	st, limit := s.level.storage, s.level.options.Limits.Bytes
	raw, given := s.overlay[path]
	if !given {
		var err error
		if raw, err = st.Read(path, limit); err != nil {
			return nil, unreadable(st.Display(path), err)
		}
	}
	text, err := textfile.Decode(st.Display(path), raw, limit)
	if err != nil {
		return nil, err
	}
	s.collector.Add(text.Warnings...)
	f := &file{File: text, stored: text, path: path, loaded: raw, onDisk: raw, saved: text.Text}
	s.files[path] = f
	return f, nil
}

// readError is a list of diagnostics that errors.Is can see the cause of.
type readError struct {
	diag.List
	cause error
}

func (e readError) Unwrap() []error { return []error{e.List, e.cause} }

func unreadable(name string, err error) error {
	if _, worded := errors.AsType[diag.List](err); worded {
		return err
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	d := diag.Diagnostic{Pos: diag.Position{File: name}, Severity: diag.Error, Code: diag.Unreadable, Message: "cannot read the file: " + err.Error()}
	return readError{diag.List{d}, err}
}

// readXML reads a file of any format, and gives it as XML. With a nil format
// it tells the format by content, and failing that by extension.
func (s *scene) readXML(path string, format Format) (*file, error) {
	f, err := s.readText(path)
	if err != nil || f.format != nil {
		return f, err
	}
	src := s.sourceOf(f)
	if format == nil {
		if format = detect(src); format == nil {
			format = FormatFor(gamefs.Extension(path))
		}
	}
	if text := strings.TrimSpace(src.Text); format == nil && text != "" {
		known := make([]string, 0, 8)
		for _, f := range Formats() {
			known = append(known, f.Name())
		}
		return nil, report.Errorf(src.Position(strings.Index(src.Text, text[:1])), diag.Syntax,
			"the file is in none of the formats that this program has registered: %s", strings.Join(known, ", "))
	}
	if format == nil || format == XML() {
		return f, nil
	}
	doc, err := format.Decode(src)
	if err == nil {
		s.collector.Add(doc.Warnings...)
		err = f.translate(doc, s.level.options.Limits)
	}
	if err != nil {
		return nil, err
	}
	f.format, f.saved = format, f.Text
	s.schema.admit(doc)
	return f, nil
}

// resolve returns the path of a file that another refers to, and remembers a
// missing one, whose arrival is a reason to reload.
func (s *scene) resolve(from, reference string) (string, error) {
	st := s.level.storage
	name, err := st.Resolve(from, reference, s.level.options.Mounts)
	if errors.Is(err, fs.ErrNotExist) {
		s.missing[name] = func() bool {
			_, err := st.Resolve(from, reference, s.level.options.Mounts)
			return err == nil
		}
	}
	return name, err
}
