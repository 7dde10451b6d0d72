package store

import (
	"fmt"
	"reflect"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/templates"
)

// templateHost is a level that has only templates.
type templateHost struct {
	Host
	set *templates.Set
}

func (h *templateHost) Templates() *templates.Set { return h.set }
func (h *templateHost) NoteHooks()                {}
func (h *templateHost) Rebound(*Record)           {}

type nowhere struct{}

func (nowhere) Locate(*Table, Slot) diag.Position { return diag.Position{} }

// stack is one property with something drawn for each layer, and the answer that
// the order of layers gives. Each layer's text is its own, so a wrong one shows.
type stack struct {
	record *Record
	name   string
	slot   Slot
	text   string
	source Source
}

func drawStack(t *rapid.T) stack {
	// A slot beyond the 64th takes another path.
	before := rapid.SampledFrom([]int{0, 70}).Draw(t, "properties before")
	class, err := classdef.New(nil, "thing", func(d *classdef.Builder) {
		for i := range before + 1 {
			d.Add("p"+strconv.Itoa(i), "1")
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	host := new(templateHost)
	table := NewTable(class, false, host, "")
	s := stack{record: new(Record), name: "p" + strconv.Itoa(before), text: "1", source: FromClass}
	s.slot, _ = table.Find(s.name)

	var key shapeKey
	if rapid.Bool().Draw(t, "template") {
		host.set, _, _ = templates.New(templates.Definition{Name: "t", Values: []templates.Value{{Key: s.name, Text: "2"}}})
		key.own = Given("t")
		s.text, s.source = "2", FromTemplate
	}
	bare := s
	draw := func(text string, source Source) Override {
		state := rapid.SampledFrom([]State{Absent, Present, Masked}).Draw(t, "state")
		switch state {
		case Present:
			s.text, s.source = text, source
			return Given(text)
		case Masked:
			s.text, s.source = bare.text, bare.source
		default:
		}
		return Override{State: state}
	}
	for i := range rapid.IntRange(0, 2).Draw(t, "prefabs") {
		key.Base = &Layer{Source: FromPrefab, Below: key.Base, Place: nowhere{}}
		key.Base.Put(s.slot, draw(strconv.Itoa(3+i), FromPrefab))
	}
	s.record.Reshape(table.shape(key))
	s.record.Put(s.slot, draw("5", FromObject))

	if rapid.Bool().Draw(t, "bound") {
		var variable int
		if err := s.record.Bind(s.name, Locate(nil, reflect.ValueOf(&variable)), reflect.TypeOf(variable)); err != nil {
			t.Fatal(err)
		}
		if rapid.Bool().Draw(t, "assigned") {
			variable, s.text, s.source = 6, "6", FromObject
		}
	}
	return s
}

func TestEveryWayToReadAgreesOnTheOrderOfLayers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawStack(t)
		r, key := s.record, NewKey(s.name)
		for _, pass := range []string{"cold", "warm"} {
			read, _ := Read[string](r, s.name)
			text, _ := r.Text(s.slot)
			for way, got := range map[string]string{
				"Read": read, "Text": text, "GetString": GetString(r, s.name),
				"Get": fmt.Sprint(Get[int](r, s.name)), "GetKey": fmt.Sprint(GetKey[int](r, &key)),
			} {
				if got != s.text {
					t.Fatalf("a %s %s gives %q, want %q", pass, way, got, s.text)
				}
			}
		}
		if got := r.Source(s.slot); got != s.source {
			t.Fatalf("the source is %d, want %d", got, s.source)
		}
		var winners []Origin
		for _, o := range r.Origins(s.slot) {
			if o.Wins {
				winners = append(winners, o)
			}
		}
		if len(winners) != 1 || winners[0].Text != s.text || winners[0].Source != s.source {
			t.Fatalf("the winning origins are %+v, want one of source %d with %q", winners, s.source, s.text)
		}
	})
}
