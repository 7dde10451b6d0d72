package datatree

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

// generic returns a value as encoding/json does with UseNumber.
func generic(v Value) any {
	switch v.Kind() {
	case Map:
		members := map[string]any{}
		for key, member := range v.Members() {
			members[key] = generic(member)
		}
		return members
	case List:
		items := []any{}
		for item := range v.Items() {
			items = append(items, generic(item))
		}
		return items
	case Null:
		return nil
	default:
	}
	switch text := v.Text(); {
	case v.Quoted():
		return text
	case text == "true", text == "false":
		return text == "true"
	default:
		return json.Number(text)
	}
}

func FuzzScanReadsWhatTheStandardLibraryDoes(f *testing.F) {
	for _, seed := range []string{
		`1`, `"a"`, `[]`, `{}`, `[1,2, 3 ,4,[5,6],{"a":[7,8]},"x",null,-1,1.5]`,
		`{"a": {"b": [true, "long enough for two words \" of eight"]}, "é\n": "\u00e9", "a": 2}`,
		"{\n                  \"deep\":\t[\r\n1,\r\n2]}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		scanned, err := ScanJSON(text, Limits{Depth: len(text) + 1})
		if !json.Valid([]byte(text)) {
			if err == nil {
				generic(scanned.Root())
			}
			return
		}
		var want any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if decoder.Decode(&want) != nil || text != strings.ToValidUTF8(text, "") || strings.Contains(strings.ToLower(text), `\ud`) {
			return // the library mends these, and ours keeps or refuses them
		}
		if err != nil {
			t.Fatal(err)
		}
		if got := generic(scanned.Root()); !reflect.DeepEqual(got, want) {
			t.Errorf("read %#v, want %#v", got, want)
		}
	})
}

func TestValuesAreReadWithoutAllocating(t *testing.T) {
	scanned, err := ScanJSON(`{"data": [1, 2,3,], /* c */ "list": [{"id": "a"}, /* d */ 'b'], "none": [ ]}`, Limits{Depth: 4})
	if err != nil {
		t.Fatal(err)
	}
	root := scanned.Root()
	if words, ok := root.Get("data").Words(); !ok || words != "1, 2,3," {
		t.Errorf("the words are %q, %v", words, ok)
	}
	if _, ok := root.Get("list").Words(); ok {
		t.Error("a list with a map passes for words")
	}
	if !root.Get("none").Empty() || root.Get("data").Empty() || root.Get("absent").Exists() {
		t.Error("an empty list, a full one or an absent key is mistaken")
	}
	length := 0
	allocs := testing.AllocsPerRun(1, func() {
		length = 0
		for item := range root.Get("list").Items() {
			length += len(item.Text() + item.Get("id").Text())
		}
	})
	if allocs != 0 || length != 2 {
		t.Errorf("read %d bytes with %v allocations, want 2 with none", length, allocs)
	}
}

func TestADenseFileGetsItsWholeIndex(t *testing.T) {
	const count = 100_000
	scanned, err := ScanJSON("["+strings.Repeat("{},", count)+"/**/]", Limits{Depth: 2})
	if err != nil {
		t.Fatal(err)
	}
	maps := 0
	for item := range scanned.Root().Items() {
		if item.Spelling() == "{}" {
			maps++
		}
	}
	if maps != count || len(scanned.Comments) != 1 {
		t.Errorf("found %d maps and %d comments, want %d and 1", maps, len(scanned.Comments), count)
	}
}
