package workshop

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// Starter has the names of a new game's first things. Each has a default.
type Starter struct {
	Class    string `json:"class"`
	Template string `json:"template"`
	Level    string `json:"level"`
}

var plainName = regexp.MustCompile(`^\pL[\pL\d_-]*$`)

// reservedClasses are the elements that mean something of their own in a level.
var reservedClasses = strings.Fields("level scene prefab group instance override remove properties parameter patch classes templates")

// CanStart returns an error if a level in the folder would find classes or templates already.
func (t *Tool) CanStart() error {
	classFile, templateFiles := level.Companions(t.Path("level.xml"), t.Options)
	if found := cmp.Or(append(templateFiles, classFile)...); found != "" {
		return fmt.Errorf("there is a game here already, with %s", report.Quote(t.Name(found)))
	}
	return nil
}

// Start writes a class file, a templates file and a level that uses both, or none of them. It
// returns the level's path.
func (t *Tool) Start(s Starter) (string, error) {
	s.Class, s.Template = cmp.Or(strings.TrimSpace(s.Class), "crate"), cmp.Or(strings.TrimSpace(s.Template), "heavy")
	if err := cmp.Or(t.CanStart(), s.vet()); err != nil {
		return "", err
	}
	path, err := t.vacantPath(cmp.Or(strings.TrimSpace(s.Level), "start"), Level)
	if err != nil {
		return "", err
	}
	classes, classesErr := xmlText(s.classes())
	templates, templatesErr := xmlText(s.templates())
	first, levelErr := levelText(path, s.level())
	if err := errors.Join(classesErr, templatesErr, levelErr); err != nil {
		return "", err
	}
	var made []string
	for _, file := range [][2]string{{t.Path("classes.xml"), classes}, {t.Path("templates.xml"), templates}, {path, first}} {
		err := t.Admit(file[0])
		if err == nil {
			err = atomicfile.Create(file[0], file[1])
		}
		if errors.Is(err, atomicfile.ErrChanged) {
			err = fmt.Errorf("%s is already there", report.Quote(filepath.Base(file[0])))
		}
		if err != nil {
			for _, path := range made {
				err = errors.Join(err, os.Remove(path))
			}
			return "", err
		}
		made = append(made, file[0])
	}
	return path, nil
}

func (s Starter) vet() error {
	for _, name := range []string{s.Class, s.Template} {
		if !plainName.MatchString(name) {
			return fmt.Errorf("%s can't be a name here: start with a letter, and go on with letters, digits, _ or -", report.Quote(name))
		}
	}
	if slices.Contains(reservedClasses, strings.ToLower(s.Class)) {
		return fmt.Errorf("%s means something of its own in a level; choose another name for the class", report.Quote(s.Class))
	}
	return nil
}

// element adds a child with attributes, which are given as names and values in turn.
func element(parent *etree.Element, tag string, attributes ...string) *etree.Element {
	e := parent.CreateElement(tag)
	for pair := range slices.Chunk(attributes, 2) {
		e.CreateAttr(pair[0], pair[1])
	}
	return e
}

func (s Starter) classes() *etree.Element {
	root := etree.NewElement("classes")
	root.CreateComment(" A class is a kind of object. It declares the properties, with their defaults. ")
	class := element(root, "class", "name", s.Class)
	element(class, "property", "name", "pos", "type", "vec3", "default", "0 0 0")
	element(class, "property", "name", "size", "type", "vec3", "default", "1 1 1", "min", "0")
	element(class, "property", "name", "color", "type", "color", "default", "0.8 0.6 0.3")
	element(class, "property", "name", "health", "type", "int", "default", "100", "min", "0", "max", "1000")
	return root
}

func (s Starter) templates() *etree.Element {
	root := etree.NewElement("templates")
	root.CreateComment(" A template is a set of values that many objects share. ")
	element(element(root, "template", "name", s.Template), "properties", "color", "0.4 0.5 0.7", "health", "500")
	return root
}

func (s Starter) level() *etree.Element {
	root := etree.NewElement("level")
	element(root, s.Class, "name", s.Class+"1", "pos", "-2 0 1")
	element(root, s.Class, "name", s.Class+"2", "pos", "2 0 -1", "template", s.Template)
	return root
}
