package inspector

import (
	"crypto/rand"
	"fmt"
	"slices"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
)

type setClassRequest struct {
	Object targets `json:"object"`
	Class  string  `json:"class"`
}

type reclassed struct {
	status
	// Objects has their ids, which are others if the class has another Go type.
	Objects []int `json:"objects"`
	// Undeclared names the objects' own values that the class doesn't declare. They stay in the file.
	Undeclared []string `json:"undeclared,omitempty"`
}

// link is a reference, between objects that are known by their places in the level's order.
type link struct {
	from, to int
	property string
}

func (s *session) setClass(r setClassRequest) (reclassed, error) {
	objects, err := s.resolveAll(r.Object)
	if err != nil {
		return reclassed{}, err
	}
	class, err := s.classForObjects(r.Class)
	if err != nil {
		return reclassed{}, err
	}
	hasClass := func(o level.Object) bool { return o.Properties().Class().Name() == class }
	var answer reclassed
	if !slices.ContainsFunc(objects, func(o level.Object) bool { return !hasClass(o) }) {
		for _, o := range objects {
			answer.add(s, o)
		}
		answer.status, err = s.status(none{})
		return answer, err
	}
	changes, err := s.host().Reclassed(objects, class)
	if err != nil {
		return reclassed{}, err
	}
	ownPaths := define.PathsOf(changes)
	if changes, err = s.keepAims(changes); err != nil {
		return reclassed{}, fmt.Errorf("the class stays, since other files' overrides and references can't be kept on their objects: %w", err)
	}
	what := fmt.Sprintf("%d objects", len(objects))
	if len(objects) == 1 {
		what = labelOf(objects[0])
	}
	places := map[*bag.Bag]int{}
	for o := range s.level.All() {
		places[o.Properties()] = len(places)
	}
	links := s.links(places)
	rewrite := define.Rewrite{Label: "change the class of " + what + " to " + class, Changes: changes, Gesture: rand.Text()}
	if s.game != nil {
		rewrite.Replan = func(recorded []define.Change, _ bool) ([]define.Change, error) {
			return s.replanAims(recorded, ownPaths)
		}
	}
	answer.status, err = s.rewriteAndEdit(rewrite, func(e *retouch) error {
		now := slices.Collect(s.level.All())
		if len(now) != len(places) {
			return fmt.Errorf("with class %s the level would have other objects", class)
		}
		for _, o := range objects {
			if o = now[places[o.Properties()]]; !hasClass(o) {
				return fmt.Errorf("the %s format can't give %s another class; do that in its own editor", s.level.Format().Name(), labelOf(o))
			}
			answer.add(s, o)
		}
		return e.keepLinks(links, now)
	})
	return answer, err
}

// classForObjects returns the class that a name stands for. Where the game declares none, any will do.
func (s *session) classForObjects(name string) (string, error) {
	if err := define.CheckClassName(name); err != nil {
		return "", err
	}
	class, err := s.editor().Class(name)
	switch {
	case err == nil:
		return class.Name(), nil
	case name == "group", len(s.host().Loader().GameClasses()) == 0:
		return name, nil
	}
	return "", err
}

func (r *reclassed) add(s *session, o level.Object) {
	r.Objects = append(r.Objects, s.mirror.idOf(o))
	if s.level.Info(o).Open {
		return
	}
	for v := range bag.List(o) {
		isStray := v.Property == nil && v.Layer == bag.Override && v.Name != "name" && v.Name != "template" && !store.IsIdentity(v.Name)
		if isStray && !slices.Contains(r.Undeclared, v.Name) {
			r.Undeclared = append(r.Undeclared, v.Name)
		}
	}
}

// links returns the designer's references that lead to an object.
func (s *session) links(places map[*bag.Bag]int) []link {
	var links []link
	references := map[*classdef.Class][]string{}
	for o := range s.level.All() {
		class := o.Properties().Class()
		if references[class] == nil {
			references[class] = referencesOf(class)
		}
		for _, name := range references[class] {
			v, _ := bag.Lookup(o, name)
			if designed, _ := s.designedValue(o, v); v.Text == "" || designed.Text != v.Text {
				continue
			}
			if target, _ := level.ReadRef(o, name); target != nil && level.Of(target) == s.level {
				links = append(links, link{places[o.Properties()], places[target.Properties()], name})
			}
		}
	}
	return links
}

func referencesOf(class *classdef.Class) []string {
	names := []string{}
	for p := range class.Properties() {
		if p.Kind() == classdef.Ref {
			names = append(names, p.Name())
		}
	}
	return names
}

// keepLinks respells the references that no longer lead where they did, such as "/level/crate[2]".
func (r *retouch) keepLinks(links []link, objects []level.Object) error {
	for _, l := range links {
		from, to := objects[l.from], objects[l.to]
		if found, _ := level.ReadRef(from, l.property); found != nil && found.Properties() == to.Properties() {
			continue
		}
		if err := r.Set(from, l.property, to); err != nil {
			return err
		}
	}
	return nil
}
