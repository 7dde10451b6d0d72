package define

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmldoc"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// Editor works out the changes to a level's class and templates files. It makes none itself.
type Editor struct {
	Host Host
	// Folder is where a game's first such file goes. If it is "", that is beside the level.
	Folder string
}

// file is a class or templates file as it is with the unsaved edits.
type file struct {
	change   Change
	form     textfile.Form
	document source.Document
	reader   source.Reader
	root     source.Handle
}

// openXML opens an XML file, or starts one that has only a root if there is none.
func (e Editor) openXML(path, root string) (*file, error) {
	raw, err := e.Host.Bytes(path)
	if err != nil {
		return nil, err
	}
	change := Change{Path: path, Before: raw}
	if raw == "" {
		change.Blank = Blank(root)
	}
	text, err := textfile.Decode(path, cmp.Or(raw, change.Blank), textfile.DefaultLimit)
	if err != nil {
		return nil, err
	}
	return openDocument(change, text.Form, xmldoc.New(text))
}

// Blank returns a class or templates file that defines nothing.
func Blank(root string) string { return "<" + root + ">\n</" + root + ">\n" }

func openDocument(change Change, form textfile.Form, doc source.Document) (*file, error) {
	root, err := source.Drain(doc, xmlsrc.DefaultDepth, nil)
	if err != nil {
		return nil, err
	}
	return &file{change: change, form: form, document: doc, reader: doc.Reader(), root: root.At}, nil
}

// child returns the last element of a class in another that has a name, or zero.
func (f *file) child(parent source.Handle, class, name string) source.Handle {
	for _, c := range slices.Backward(f.reader.Children(parent)) {
		if a, _ := source.FindAttr(f.reader.Attrs(c.At), "name"); names.Alike(c.Class, class) && strings.TrimSpace(a.Text) == name {
			return c.At
		}
	}
	return 0
}

func appendTo(parent source.Handle, draft source.Draft) source.Change {
	return source.Change{Op: source.Append, Element: parent, Drafts: []source.Draft{draft}}
}

// revised returns the change of the file's bytes that some edits make.
func (f *file) revised(edits ...source.Change) (Change, error) {
	text, err := f.reader.Revise(edits).Encode()
	if err != nil {
		return Change{}, err
	}
	change := f.change
	change.After, err = f.form.Encode(text.String())
	return change, err
}

// placeFor returns the path for a file that the game lacks: beside its other definitions, or
// else where the level will find it.
func (e Editor) placeFor(name string) string {
	loader := e.Host.Loader()
	files := loader.Files().FS()
	folders := files.Searched(loader.Main().Path, "")
	for _, other := range append(loader.TemplatePaths(), loader.ClassPath()) {
		if folder := files.Folder(other); other != "" && slices.Contains(folders, folder) {
			return files.In(folder, name)
		}
	}
	if slices.Contains(folders, e.Folder) {
		return files.In(e.Folder, name)
	}
	return files.In(folders[0], name)
}

// checkName refuses a name that a file can't give back as it is, or that means something else there.
func checkName(what, name string, reserved ...string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("a " + what + " needs a name")
	case strings.TrimSpace(name) != name:
		return errors.New("a name can't start or end with a space")
	case slices.Contains(reserved, names.Fold(name)):
		return fmt.Errorf("%s has a meaning of its own, and can't name a %s", report.Quote(name), what)
	}
	return xmlsrc.Storable(name)
}

func checkTexts(values []source.Value) error {
	for _, v := range values {
		if err := xmlsrc.Storable(v.Text); err != nil {
			return fmt.Errorf("%s: %w", report.Quote(v.Name), err)
		}
	}
	return nil
}
