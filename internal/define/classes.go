package define

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
)

// Origin says who declares a class.
type Origin string

// The origins.
const (
	InFile     Origin = "file"
	InGo       Origin = "go"
	InFormat   Origin = "format"
	Undeclared Origin = "none"
)

// OriginOf returns who declares a class, and why it can't be changed here, if it can't.
func (e Editor) OriginOf(class *classdef.Class) (Origin, error) {
	loader, name := e.Host.Loader(), report.Quote(class.Name())
	switch isGames := loader.GameClass(class.Name()) == class; {
	case !isGames && !slices.Contains(loader.Classes(), class):
		return Undeclared, nil
	case !isGames:
		return InFormat, fmt.Errorf("the level's own editor declares class %s; change it there", name)
	case class.Pos().File == "" || loader.GivesClasses():
		return InGo, fmt.Errorf("class %s is declared in Go; change it in the game's code, or tune its objects with a template", name)
	case loader.OverlayOf(class.Pos()) != "":
		return InFile, fmt.Errorf("an overlay declares class %s; change it at %v, or load the level without overlays", name, class.Pos())
	}
	return InFile, nil
}

// Class returns the class that a name stands for, which is declared or has objects.
func (e Editor) Class(name string) (*classdef.Class, error) {
	loader := e.Host.Loader()
	var index names.Index[*classdef.Class]
	var known []string
	for _, class := range loader.Classes() {
		index.Put(class.Name(), class)
		known = append(known, class.Name())
	}
	if class, ok := index.Get(name); ok {
		return class, nil
	}
	if table := loader.Table(name); table != nil {
		return table.Class, nil
	}
	return nil, fmt.Errorf("%w class %s%s", ErrUnknown, report.Quote(name), diag.DidYouMean(name, slices.Values(known)))
}

// ErrUnknown is of a class or a template that doesn't exist.
var ErrUnknown = errors.New("unknown")

// CheckClassName refuses a name that no object's class can have.
func CheckClassName(name string) error {
	return checkName("class", name, "instance", "override", "remove", "properties", "parameter")
}

// NewClass is a class to declare.
type NewClass struct {
	Name, Extends, Doc string
	// Properties has the attributes of each one's declaration.
	Properties [][]source.Value
}

// AddClass declares a class at the end of the class file.
func (e Editor) AddClass(c NewClass) (Change, error) {
	if err := CheckClassName(c.Name); err != nil {
		return Change{}, err
	}
	for _, other := range e.Host.Loader().Classes() {
		if names.Alike(other.Name(), c.Name) {
			return Change{}, fmt.Errorf("there is a class %s already", report.Quote(other.Name()))
		}
	}
	f, err := e.classFile()
	if err != nil {
		return Change{}, err
	}
	attrs := []source.Value{{Name: "name", Text: c.Name}, {Name: "extends", Text: c.Extends}, {Name: "doc", Text: c.Doc}}
	draft := source.Draft{Class: "class", Attrs: withoutBlanks(attrs)}
	for _, settings := range c.Properties {
		draft.Children = append(draft.Children, source.Draft{Class: "property", Attrs: withoutBlanks(settings)})
	}
	if err := checkTexts(slices.Concat(attrs, slices.Concat(c.Properties...))); err != nil {
		return Change{}, err
	}
	return e.checkedClasses(f, appendTo(f.root, draft))
}

// CheckNewProperty refuses a name that a class has, in any letter case or as a former one.
func CheckNewProperty(class *classdef.Class, name string) error {
	if p := Declared(class, name); p != nil {
		return fmt.Errorf("class %s has a property %s already", report.Quote(class.Name()), report.Quote(p.Name()))
	}
	return checkName("property", name, "name", "template")
}

// Declared returns the property that a name in a file stands for in a class, or nil.
func Declared(class *classdef.Class, name string) *classdef.Property {
	if p := class.Property(name); p != nil {
		return p
	}
	for p := range class.Properties() {
		if slices.ContainsFunc(append(p.FormerNames(), p.Name()), func(other string) bool { return names.Alike(name, other) }) {
			return p
		}
	}
	return nil
}

// SetProperty gives a class's declaration of a property some attributes, and adds that if the class has
// none of its own. An empty text removes an attribute, unless that is the default.
func (e Editor) SetProperty(class *classdef.Class, name string, settings []source.Value) (Change, error) {
	f, element, err := e.classElement(class)
	if err = cmp.Or(err, checkTexts(settings)); err != nil {
		return Change{}, err
	}
	property := f.child(element, "property", name)
	if property == 0 {
		attrs := append([]source.Value{{Name: "name", Text: name}}, withoutBlanks(settings)...)
		return e.checkedClasses(f, appendTo(element, source.Draft{Class: "property", Attrs: attrs}))
	}
	var edits []source.Change
	for _, s := range settings {
		a, found := source.FindAttr(f.reader.Attrs(property), s.Name)
		edit := source.Change{Element: property, Attr: a.At, Name: s.Name, Text: s.Text}
		switch {
		case found && isBlank(s):
			edit.Op = source.DeleteAttr
		case found && a.Text != s.Text:
			edit.Op = source.SetAttr
		case !found && !isBlank(s):
			edit.Op = source.AddAttr
		default:
			continue
		}
		edits = append(edits, edit)
	}
	return e.checkedClasses(f, edits...)
}

// InheritProperty removes what a class changes in a property of its parent.
func (e Editor) InheritProperty(class *classdef.Class, name string) (Change, error) {
	f, element, err := e.classElement(class)
	if err != nil {
		return Change{}, err
	}
	property := f.child(element, "property", name)
	if property == 0 || class.Parent() == nil || class.Parent().Property(name) == nil {
		return Change{}, fmt.Errorf("class %s changes no inherited property %s", report.Quote(class.Name()), report.Quote(name))
	}
	return e.checkedClasses(f, source.Change{Op: source.Delete, Element: property})
}

func isBlank(setting source.Value) bool { return setting.Text == "" && setting.Name != "default" }

func withoutBlanks(settings []source.Value) []source.Value {
	return slices.DeleteFunc(slices.Clone(settings), isBlank)
}

func (e Editor) classFile() (*file, error) {
	loader := e.Host.Loader()
	if loader.GivesClasses() {
		return nil, errors.New("the game gives the level its classes in Go, and reads no class file")
	}
	return e.openXML(cmp.Or(loader.ClassPath(), e.placeFor("classes.xml")), "classes")
}

func (e Editor) classElement(class *classdef.Class) (*file, source.Handle, error) {
	if _, err := e.OriginOf(class); err != nil {
		return nil, 0, err
	}
	f, err := e.classFile()
	if err != nil {
		return nil, 0, err
	}
	element := f.child(f.root, "class", class.Name())
	if element == 0 {
		return nil, 0, fmt.Errorf("class %s is not declared; add it first", report.Quote(class.Name()))
	}
	return f, element, nil
}

// checkedClasses is [file.revised], but refuses edits that would bring the class file a warning.
func (e Editor) checkedClasses(f *file, edits ...source.Change) (Change, error) {
	change, err := f.revised(edits...)
	if err != nil {
		return Change{}, err
	}
	inGo := slices.DeleteFunc(e.Host.Loader().GameClasses(), func(c *classdef.Class) bool { return c.Pos().File != "" })
	_, known, _ := classdef.Read(change.Path, []byte(cmp.Or(change.Before, change.Blank)), inGo...)
	_, problems, _ := classdef.Read(change.Path, []byte(change.After), inGo...)
	var messages []string
	for _, d := range problems {
		isKnown := slices.ContainsFunc(known, func(old diag.Diagnostic) bool { return old.Message == d.Message })
		if !isKnown && d.Severity != diag.Note {
			messages = append(messages, d.Message)
		}
	}
	if len(messages) > 0 {
		return Change{}, errors.New(strings.Join(messages, "; "))
	}
	return change, nil
}
