package define

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/templatefile"
	"github.com/propbag/propbag/templates"
)

// Template returns the template that a name stands for.
func (e Editor) Template(name string) (*templates.Template, error) {
	set := e.Host.Loader().Templates()
	if t := set.Find(name); t != nil {
		return t, nil
	}
	return nil, fmt.Errorf("%w template %s%s", ErrUnknown, report.Quote(name), diag.DidYouMean(name, set.Names()))
}

// TemplatesLocked returns why no template can be added or changed, or nil.
func (e Editor) TemplatesLocked() error {
	if e.Host.Loader().GivesTemplates() {
		return errors.New("the game gives the level its templates in Go, and reads no templates file")
	}
	return nil
}

// CheckTemplateValue refuses what a template can't hold.
func CheckTemplateValue(key, text string) error {
	err := checkName("template's value", key, "name", "template", "uid", templatefile.ExtendsAttr)
	return cmp.Or(err, checkTexts([]source.Value{{Name: key, Text: text}}))
}

// NewTemplate is a template to define.
type NewTemplate struct {
	Name    string
	Extends []string
	Values  []source.Value
}

// AddTemplate defines a template at the end of the game's last templates file.
func (e Editor) AddTemplate(t NewTemplate) (Change, error) {
	if err := e.checkTemplate(t); err != nil {
		return Change{}, err
	}
	f, err := e.templatesFile()
	if err != nil {
		return Change{}, err
	}
	draft := source.Draft{Class: "template", Attrs: withoutBlanks([]source.Value{
		{Name: "name", Text: t.Name}, {Name: templatefile.ExtendsAttr, Text: strings.Join(t.Extends, ", ")},
	})}
	if f.nestsValues() && len(t.Values) > 0 {
		draft.Children = []source.Draft{{Class: "properties", Attrs: t.Values}}
	} else {
		draft.Attrs = append(draft.Attrs, t.Values...)
	}
	return f.revised(appendTo(f.root, draft))
}

func (e Editor) checkTemplate(t NewTemplate) error {
	if err := cmp.Or(e.TemplatesLocked(), checkName("template", t.Name)); err != nil {
		return err
	}
	if strings.Contains(t.Name, ",") {
		return errors.New(`a template's name can't hold a comma, which separates those in "extends"`)
	}
	for other := range e.Host.Loader().Templates().Names() {
		if names.Alike(other, t.Name) {
			return fmt.Errorf("there is a template %s already", report.Quote(other))
		}
	}
	for _, parent := range t.Extends {
		if _, err := e.Template(parent); err != nil {
			return err
		}
	}
	for _, v := range t.Values {
		if err := CheckTemplateValue(v.Name, v.Text); err != nil {
			return err
		}
	}
	return nil
}

// RemoveTemplateValue takes a key out of a template.
func (e Editor) RemoveTemplateValue(template, key string) (Change, error) {
	place, err := e.Host.Loader().TemplatePlace(template)
	if err != nil {
		return Change{}, err
	}
	f, err := e.openLoaded(place.File)
	if err != nil {
		return Change{}, err
	}
	written, _ := templatefile.Read(f.document) // the load has reported its problems
	var edits []source.Change
	for _, t := range slices.DeleteFunc(written, func(t templatefile.Template) bool { return t.Name != template }) {
		edits = nil // of two with one name the later counts
		for _, tag := range t.Tags {
			for _, a := range f.reader.Attrs(tag) {
				if a.Name == key {
					edits = append(edits, source.Change{Op: source.DeleteAttr, Element: tag, Attr: a.At})
				}
			}
		}
	}
	if len(edits) == 0 {
		return Change{}, fmt.Errorf("the game's own template gives %s, below an overlay's; load the level without overlays to remove it", report.Quote(key))
	}
	return f.revised(edits...)
}

func (e Editor) templatesFile() (*file, error) {
	loader := e.Host.Loader()
	for _, path := range slices.Backward(loader.TemplatePaths()) {
		if loaded := loader.Files().Get(path); loaded != nil { // or else only an overlay has it
			return e.openLoaded(loaded)
		}
	}
	return e.openXML(e.placeFor("templates.xml"), "templates")
}

// openLoaded opens a templates file of any format.
func (e Editor) openLoaded(loaded *fileset.File) (*file, error) {
	raw, err := e.Host.Bytes(loaded.Path)
	if err = cmp.Or(err, loaded.Document().Writable()); err != nil {
		return nil, err
	}
	return openDocument(Change{Path: loaded.Path, Before: raw}, loaded.Form, loaded.Pushed().Document())
}

// nestsValues reports whether the file's last template with values has them in a <properties>.
// Without one, that is the custom in XML.
func (f *file) nestsValues() bool {
	isValue := func(a source.Attr) bool {
		return !names.Alike(a.Name, "name") && !names.Alike(a.Name, templatefile.ExtendsAttr)
	}
	for _, template := range slices.Backward(f.reader.Children(f.root)) {
		if len(f.reader.Children(template.At)) > 0 {
			return true
		} else if slices.ContainsFunc(f.reader.Attrs(template.At), isValue) {
			return false
		}
	}
	return gamefs.Extension(f.change.Path) == ".xml"
}
