package store

import (
	"maps"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/propbag/propbag/classdef"
)

// A record and its snapshots are held against maps, with slots on both sides of lowSlots.
func TestPropertyOverridesAreThoseThatWereLoadedAndPut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		anySlot := rapid.SampledFrom([]Slot{NameSlot, 2, 3, 30, lowSlots - 1, lowSlots, lowSlots + 1, 90, 99})
		source, want := "", map[Slot]Override{}
		var spans []Span
		for _, slot := range rapid.SliceOfDistinct(anySlot, rapid.ID).Draw(t, "loaded") {
			want[slot] = Given(strconv.Itoa(int(slot)))
			spans = append(spans, NewSpan(slot, len(source)+1))
			source += `"` + want[slot].Text + `"`
		}
		table := NewTable(classdef.Define(nil, "wide", nil), true, nil, source)
		for i := range 100 {
			table.Add("p" + strconv.Itoa(i))
		}
		records, wants := []*Record{new(Record)}, []map[Slot]Override{want}
		if !new(Arena).Pack(records[0], table.Plain(), spans) {
			t.Fatal("the spans were refused")
		}
		for step := range rapid.IntRange(0, 40).Draw(t, "steps") {
			i, slot := rapid.IntRange(0, len(records)-1).Draw(t, "record"), anySlot.Draw(t, "slot")
			switch rapid.SampledFrom([]string{"put", "put", "remove", "read", "snapshot"}).Draw(t, "step") {
			case "put":
				wants[i][slot] = Given(strconv.Itoa(1000 + step))
				records[i].Put(slot, wants[i][slot])
			case "remove":
				delete(wants[i], slot)
				records[i].Put(slot, Override{})
			case "read":
				expectReads(t, records[i], slot, wants[i][slot])
			default:
				records, wants = append(records, records[i].Snapshot()), append(wants, maps.Clone(wants[i]))
			}
			for i, r := range records {
				expectOverrides(t, r, wants[i])
			}
		}
	})
}

func expectReads(t *rapid.T, r *Record, slot Slot, want Override) {
	number, err := strconv.Atoi(want.Text)
	if err != nil {
		return
	}
	name := r.Table().Name(slot)
	for range 2 { // the second time, both conversions are cached
		if whole, float := Get[int](r, name), Get[float64](r, name); whole != number || float != float64(number) {
			t.Fatalf("slot %d reads as %d and %v, want %d", slot, whole, float, number)
		}
	}
}

func expectOverrides(t *rapid.T, r *Record, want map[Slot]Override) {
	var order []Slot
	for slot, o := range r.Overrides() {
		order = append(order, slot)
		if o != want[slot] || r.Own(slot) != o {
			t.Fatalf("slot %d yields %+v and has %+v, want %+v", slot, o, r.Own(slot), want[slot])
		}
	}
	if sorted := slices.Sorted(maps.Keys(want)); !slices.Equal(order, sorted) {
		t.Fatalf("the slots are %v, want %v", order, sorted)
	}
}
