package inspector

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/partname"
	"github.com/propbag/propbag/level"
)

type itemRequest struct {
	propertyRequest
	// Item is an index or a key.
	Item *literal `json:"item"`
}

func (s *session) addItem(r itemRequest) (status, error) {
	return s.editItems(r.propertyRequest, func(l *itemList) error { return l.place(l.newItem(), r.Item) })
}

func (s *session) removeItem(r itemRequest) (status, error) {
	return s.editItems(r.propertyRequest, func(l *itemList) error {
		_, err := l.take(r.Item)
		return err
	})
}

type moveItemRequest struct {
	itemRequest
	To *literal `json:"to"`
}

func (s *session) moveItem(r moveItemRequest) (status, error) {
	if r.To == nil {
		return status{}, badRequest(`"to" is missing`)
	}
	return s.editItems(r.propertyRequest, func(l *itemList) error {
		it, err := l.take(r.Item)
		if err != nil {
			return err
		}
		return l.place(it, r.To)
	})
}

func (l *itemList) take(given *literal) (item, error) {
	i, err := l.index(given)
	if err != nil {
		return item{}, err
	}
	taken := l.items[i]
	l.items = slices.Delete(l.items, i, i+1)
	return taken, nil
}

// editItems rearranges a list or a map of each object.
func (s *session) editItems(r propertyRequest, change func(*itemList) error) (status, error) {
	return s.editEach(r, "", func(e *retouch, o level.Object, name string) error {
		l, err := s.designedItems(o, name)
		if err != nil {
			return err
		}
		before := l.steps()
		if err := change(l); err != nil {
			return err
		}
		if len(l.items) > partname.MostItems {
			return fmt.Errorf("%s may have %d items at most", l.name(), partname.MostItems)
		}
		if !slices.Equal(before, l.steps()) {
			if err := e.Set(o, extentOf(l.declaration), l.extent()); err != nil {
				return err
			}
		}
		return e.writeItems(o, l)
	})
}

// steps returns what each item is to be called.
func (l *itemList) steps() []string {
	steps := make([]string, len(l.items))
	for i, it := range l.items {
		steps[i] = strconv.Itoa(i)
		if l.isKeyed() {
			steps[i] = it.key
		}
	}
	return steps
}

func (l *itemList) extent() string {
	if !l.isKeyed() {
		return strconv.Itoa(len(l.items))
	}
	keys, _ := classdef.Format(slices.Sorted(slices.Values(l.steps()))) // strings always have a text
	return keys
}

// writeItems stores the items that are new or have moved.
func (r *retouch) writeItems(o level.Object, l *itemList) error {
	for i, step := range l.steps() {
		if l.items[i].step == step {
			continue
		}
		for _, part := range l.items[i].parts {
			part.Name = l.name() + "." + step + "." + part.Name
			if err := r.writePart(o, part); err != nil {
				return err
			}
		}
	}
	return nil
}

// writePart keeps an override one. What was inherited stays so if its new place inherits the same.
func (r *retouch) writePart(o level.Object, part bag.Value) error {
	there, err := bag.Lookup(o, part.Name)
	if part.Layer != bag.Override && err == nil && there.Layer == bag.Override {
		if err := r.Inherit(o, part.Name); err != nil {
			return err
		}
		there, err = bag.Lookup(o, part.Name)
	}
	if part.Layer != bag.Override && err == nil && there.Text == part.Text {
		return nil
	}
	return r.Set(o, part.Name, part.Text)
}
