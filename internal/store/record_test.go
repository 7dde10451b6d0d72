package store

import (
	"strconv"
	"testing"

	"github.com/propbag/propbag/classdef"
)

// With more than fewEntries overrides a record is bisected, and not scanned.
func TestARecordWithManyOverridesFindsEachAndNoOther(t *testing.T) {
	table := NewTable(classdef.Define(nil, "wide", nil), true, nil, "")
	for i := range 6 * fewEntries {
		table.Add("p" + strconv.Itoa(i))
	}
	r := new(Record)
	r.Reshape(table.Plain())
	for slot := Slot(table.Len() - 2); slot > firstDeclared; slot -= 2 {
		r.Put(slot, Given(table.Name(slot)))
	}
	for slot := range Slot(table.Len()) {
		want := Override{}
		if slot > firstDeclared && slot%2 == 0 {
			want = Given(table.Name(slot))
		}
		if got := r.Own(slot); got != want {
			t.Errorf("slot %d has %+v, want %+v", slot, got, want)
		}
	}
}
