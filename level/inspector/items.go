package inspector

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/partname"
	"github.com/propbag/propbag/level"
)

// items describes a list or a map of records. Its parts are named Name.Step.Member.
type items struct {
	Name    string   `json:"name"`
	Keyed   bool     `json:"keyed,omitempty"`
	Members []string `json:"members"`
	// Steps are the indexes or the keys, as a part's name spells them.
	Steps []string `json:"steps"`
}

// itemsAt returns the items that a value is the length or the keys of, or nil.
func itemsAt(class *classdef.Class, v bag.Value) *items {
	name, isExtent := strings.CutSuffix(v.Name, "."+partname.Length)
	if !isExtent {
		name, isExtent = strings.CutSuffix(v.Name, "."+partname.Keys)
	}
	if !isExtent {
		return nil
	}
	list := class.Property(name)
	if list == nil || list.Of() == nil || extentOf(list) != v.Name {
		return nil
	}
	found := &items{Name: name, Keyed: list.Kind() == classdef.Map, Members: []string{}, Steps: stepsIn(list, v.Text)}
	for member := range list.Of().Members() {
		if member.Flags()&classdef.Hidden == 0 {
			found.Members = append(found.Members, member.Name())
		}
	}
	return found
}

// extentOf returns the name of a list's length, or of a map's keys.
func extentOf(list *classdef.Property) string {
	if list.Kind() == classdef.Map {
		return list.Name() + "." + partname.Keys
	}
	return list.Name() + "." + partname.Length
}

// stepsIn reads a length or keys. What can't be read gives no items, as it does in the game.
func stepsIn(list *classdef.Property, extent string) []string {
	steps := []string{}
	if list.Kind() == classdef.Map {
		keys, _ := classdef.Parse[[]string](extent)
		for _, key := range keys {
			steps = append(steps, partname.Step(partname.Key(key)))
		}
		slices.Sort(steps)
		return slices.Compact(steps)
	}
	length, _ := classdef.Parse[int](extent)
	for i := range min(length, partname.MostItems) {
		steps = append(steps, strconv.Itoa(i))
	}
	return steps
}

// itemList is a list or a map that is being rearranged.
type itemList struct {
	declaration *classdef.Property
	items       []item
}

// item is one record. Its step is that of before the change, and empty for a new item.
type item struct {
	step string
	// key is the step that it is to have in a map.
	key string
	// parts are named from the member on.
	parts []bag.Value
}

func (l *itemList) name() string  { return l.declaration.Name() }
func (l *itemList) isKeyed() bool { return l.declaration.Kind() == classdef.Map }

func readItems(list *classdef.Property, values iter.Seq[bag.Value]) *itemList {
	l, extent := &itemList{declaration: list}, ""
	parts := map[string][]bag.Value{}
	for v := range values {
		rest, isPart := partname.Below(v.Name, list.Name())
		if step, member, isMember := strings.Cut(rest, "."); isMember {
			v.Name = member
			parts[step] = append(parts[step], v)
		} else if isPart {
			extent = v.Text
		}
	}
	for _, step := range stepsIn(list, extent) {
		l.items = append(l.items, item{step, step, parts[step]})
	}
	return l
}

// designedItems refuses a list in which an index means another item to play than to the designer.
func (s *session) designedItems(o level.Object, name string) (*itemList, error) {
	list := o.Properties().Class().Property(name)
	if list == nil || list.Of() == nil {
		if _, err := bag.Lookup(o, name); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("%.60q is no list or map of records", name)
	}
	played := readItems(list, bag.List(o))
	if list.Flags()&classdef.Transient != 0 {
		return played, nil
	}
	designed := readItems(list, s.designed(o))
	if !slices.EqualFunc(designed.items, played.items, item.isLike) {
		return nil, fmt.Errorf("play has changed which items %s has; reset first", list.Name())
	}
	return designed, nil
}

// isLike goes by the members that say which item it is, and not by its numbers.
func (it item) isLike(other item) bool {
	return it.step == other.step && slices.EqualFunc(it.parts, other.parts, func(a, b bag.Value) bool {
		return a.Text == b.Text || a.Kind != classdef.String && a.Kind != classdef.Enum && a.Kind != classdef.Ref
	})
}

// index finds an item by its index or its key.
func (l *itemList) index(given *literal) (int, error) {
	if given == nil {
		return 0, badRequest(`"item" is missing`)
	}
	i := slices.IndexFunc(l.items, func(it item) bool { return it.step == partname.Step(string(*given)) })
	if i < 0 {
		return 0, fmt.Errorf("%w: %s has no item %.60q", level.ErrNotFound, l.name(), string(*given))
	}
	return i, nil
}

// place puts an item under a key, or at an index. Without either it goes to a list's end.
func (l *itemList) place(it item, where *literal) error {
	switch {
	case l.isKeyed() && where == nil:
		return errors.New("an item of a map needs a key")
	case l.isKeyed():
		if _, err := l.index(where); err == nil {
			return fmt.Errorf("%s already has an item %.60q", l.name(), string(*where))
		}
		it.key = partname.Step(string(*where))
		l.items = append(l.items, it)
	case where == nil:
		l.items = append(l.items, it)
	default:
		i, isIndex := partname.Index(string(*where))
		if !isIndex || i > len(l.items) {
			return fmt.Errorf("%.60q is no place in %s; those are 0 to %d", string(*where), l.name(), len(l.items))
		}
		l.items = slices.Insert(l.items, i, it)
	}
	return nil
}

// newItem has the record's defaults, whatever a template says of its index.
func (l *itemList) newItem() item {
	var it item
	for member := range l.declaration.Of().Members() {
		v := bag.Value{Name: member.Name(), Text: member.Default()}
		if member.Of() != nil {
			v.Name = extentOf(member)
			v.Text = l.declaration.Of().Member(v.Name).Default()
		}
		it.parts = append(it.parts, v)
	}
	return it
}
