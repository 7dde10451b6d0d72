package datatree

import (
	"slices"
	"testing"
)

func TestDeferredListsBuildTheirItemsWhenAsked(t *testing.T) {
	const text = `{"later": [{"later": [1, null]}, /* gap */ "two", [],], "empty": {"later": []}, "now": [{}]}`
	f, err := ParseJSON(text, Limits{Depth: 8, Deferred: []string{"later"}})
	if err != nil {
		t.Fatal(err)
	}
	spelled := func(list *Node) (items []string) {
		for _, it := range list.All() {
			items = append(items, text[it.Value.Start:it.Value.End])
		}
		return items
	}
	later, empty, now := f.Root.Items[0].Value, f.Root.Items[1].Value.Items[0].Value, f.Root.Items[2].Value
	if len(later.Items) != 0 || len(now.Items) != 1 {
		t.Errorf("the deferred list has %d nodes and the other %d, want 0 and 1", len(later.Items), len(now.Items))
	}
	if !empty.Empty() {
		t.Error("an empty deferred list is not Empty")
	}
	if got, want := spelled(later), []string{`{"later": [1, null]}`, `"two"`, `[]`}; !slices.Equal(got, want) {
		t.Errorf("the items are %q, want %q", got, want)
	}
	for _, first := range later.All() {
		if got, want := spelled(first.Value.Items[0].Value), []string{"1", "null"}; !slices.Equal(got, want) {
			t.Errorf("the inner items are %q, want %q", got, want)
		}
		break
	}
}
