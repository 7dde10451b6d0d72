package level

import (
	"errors"
	"fmt"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Errors that errors.Is finds.
var (
	// ErrNotFound is an address that fits no object, or an object that is not in the level.
	ErrNotFound = tree.ErrNotFound
	// ErrAmbiguous is an address that fits several objects.
	ErrAmbiguous = tree.ErrAmbiguous
	// ErrReadOnly is a change by address, or an edit, of a read-only property.
	ErrReadOnly = errors.New("the property is read-only")
)

// Find returns the one object at an address:
//
//	crate1                      by name
//	left/lamp                   by a name below another
//	/level/group[1]/crate[2]    by class and place among siblings of that class
//	"door.old"                  quoted, since it holds one of . / [ ] "
func (l *Level) Find(at string) (Object, error) {
	found, err := l.findObjects(at)
	if err == nil {
		err = l.tree.Single(at, found)
	}
	if err != nil {
		return nil, err
	}
	return objectOf(found[0]), nil
}

// FindAll returns every object at an address, in document order. Finding none
// is an error. A path's step without a place fits all siblings of that class.
func (l *Level) FindAll(at string) ([]Object, error) {
	found, err := l.findObjects(at)
	var objects []Object
	for _, n := range l.tree.InOrder(found) {
		objects = append(objects, objectOf(n))
	}
	return objects, err
}

// SplitAddress parts an address such as "crate1.density" at its first unquoted dot.
func SplitAddress(at string) (object, property string, err error) {
	a, err := parseProperty(at)
	if err != nil {
		return "", "", err
	}
	return at[:len(at)-len(a.Property)-1], a.Property, nil
}

func parseProperty(at string) (address.Address, error) {
	a, err := address.Parse(at)
	if err == nil && a.Property == "" {
		err = fmt.Errorf("address %s names no property; write it as OBJECT.PROPERTY", report.Quote(at))
	}
	return a, err
}

// Get returns the effective text at an address such as "crate1.density". A list or a map of
// records has none, and is an error.
func (l *Level) Get(at string) (string, error) {
	n, property, err := l.findProperty(at)
	if err != nil {
		return "", err
	}
	if n.Rec.HoldsItems(property) {
		return "", n.Rec.Blame(property, errors.New("it holds records, and has no text of its own; read its parts"))
	}
	return n.Rec.TextOf(property)
}

// Set is bag.Bag.Set by address. It serves scripts, so it refuses a read-only property.
func (l *Level) Set(at string, value any) error {
	n, property, err := l.findWritable(at)
	if err != nil {
		return err
	}
	return objectOf(n).Properties().Set(property, value)
}

// Unset is bag.Bag.Unset by address, and refuses what [Level.Set] does.
func (l *Level) Unset(at string) error {
	n, property, err := l.findWritable(at)
	if err != nil {
		return err
	}
	return n.Rec.Unset(property)
}

func (l *Level) findWritable(at string) (*node, string, error) {
	n, property, err := l.findProperty(at)
	if err == nil {
		err = writable(n, property)
	}
	return n, property, err
}

func writable(n *node, property string) error {
	p := n.Rec.Temporary(property)
	if slot, ok := n.Rec.Table().Alias(property); ok {
		p = n.Rec.Table().Property(slot)
	} else if p == nil {
		p = n.Rec.Table().Class.Property(property) // a member of a new item
	}
	if p != nil && p.Flags()&classdef.ReadOnly != 0 {
		return n.Rec.Blame(property, ErrReadOnly)
	}
	return nil
}

func (l *Level) findProperty(at string) (*node, string, error) {
	a, err := parseProperty(at)
	if err != nil {
		return nil, "", err
	}
	found, err := l.find(a)
	if err == nil {
		err = l.tree.Single(at[:len(at)-len(a.Property)-1], found)
	}
	if err != nil {
		return nil, "", err
	}
	return found[0], a.Property, nil
}

func (l *Level) findObjects(at string) ([]*node, error) {
	a, err := address.Parse(at)
	if err == nil && a.Property != "" {
		err = fmt.Errorf("%w: %s names a property; put a name that holds a dot in double quotes", ErrNotFound, report.Quote(at))
	}
	var found []*node
	if err == nil {
		found, err = l.find(a)
	}
	if err != nil {
		if found = l.tree.View(tree.Current).Named(l.tree.Root(), at); len(found) > 0 { // a name that should have been quoted
			return found, nil
		}
	}
	return found, err
}

// find notes a name that has found its object in another spelling.
func (l *Level) find(a address.Address) ([]*node, error) {
	if a.Trail != "" {
		if n := l.loader.Refs().FindByTrail(a); n != nil {
			return []*node{n}, nil
		}
		return nil, fmt.Errorf("%w: the one described in %s is gone, or can't be told from others", ErrNotFound, report.Quote(a.String()))
	}
	found, err := l.tree.Find(a)
	last := a.Steps[len(a.Steps)-1]
	if len(found) != 1 || a.Absolute || last.Index > 0 || tree.Name(found[0]) == last.Text {
		return found, err
	}
	r := found[0].Rec
	misspelled := func() error {
		name, _ := r.Stored(store.NameSlot)
		if name == last.Text || !names.Alike(name, last.Text) {
			return nil
		}
		return store.Later(func() string {
			return fmt.Sprintf("name %s is taken as %s", report.Quote(last.Text), report.Quote(name))
		})
	}
	if err := misspelled(); err != nil {
		r.Warn(store.Warning{Cause: "spelling of " + last.Text, Severity: diag.Note, Code: diag.Spelling, Err: err, Recheck: misspelled})
	}
	return found, nil
}
