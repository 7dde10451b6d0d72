package merge_test

import "testing"

func TestJSONIsMergedByValue(t *testing.T) {
	const (
		b    = `    {"class": "crate", "properties": {"name": "b", "hp": 3, "pos": [1, 2]}}`
		base = `{
  "class": "level",
  "children": [
    // by the gate
    {"class": "crate", "properties": {"name": "a", "hp": 1, "mass": 2}},
    {"class": "group"},
` + b + "\n  ]\n}\n"
	)
	for _, s := range []scenario{
		{name: "two values", ours: change{`"hp": 1`, `"hp": 9`}, theirs: change{`"mass": 2`, `"mass": 2.50`}},
		{name: "the last value removed", ours: change{`, "mass": 2`, ``}, theirs: change{`"hp": 1`, `"hp": 9`}},
		{name: "a comment", ours: change{"gate", "well"}, theirs: change{`"hp": 1`, `"hp": 9`}},
		{
			name: "two appended", ours: change{b, b + ",\n" + `    {"class": "c"}`}, theirs: change{b, b + ",\n" + `    {"class": "d"}`},
			both: change{b, b + ",\n" + `    {"class": "c"},` + "\n" + `    {"class": "d"}`},
		},
		{
			name: "the last removed and one appended", ours: change{",\n" + b, ""}, theirs: change{b, b + ",\n" + `    {"class": "d"}`},
			both: change{b, `    {"class": "d"}`},
		},
		{
			name: "the first properties", ours: change{`"group"`, `"group", "properties": {"x": 1}`}, theirs: change{`"group"`, `"group", "properties": {"y": 2}`},
			both: change{`"group"`, `"group", "properties": {"x": 1, "y": 2}`},
		},
		{
			name: "one number in two spellings", ours: change{`"hp": 1`, `"hp": 2`}, theirs: change{`"hp": 1`, `"hp": "2"`},
			both: change{`"hp": 1`, `"hp": 2`},
		},
		{
			name: "a vector", ours: change{"[1, 2]", "[5, 2]"}, theirs: change{"[1, 2]", "[1, 6]"},
			conflict: `crate "b": pos: changed in two ways (base "[1, 2]", ours "[5, 2]", theirs "[1, 6]")`,
		},
	} {
		s.run(t, "a.json", base)
	}
}

func TestYAMLIsMergedByValue(t *testing.T) {
	const (
		b    = "  - class: crate\n    properties: {name: b, hp: 3}\n"
		base = `# the yard
class: level
children:
  - class: crate
    properties:
      name: a
      hp: 1 # weak
      mass: 2
  - class: group
    text: |
      one
      two
      three
` + b
	)
	for _, s := range []scenario{
		{name: "adjacent lines", ours: change{"hp: 1", "hp: 9"}, theirs: change{"mass: 2", "mass: 0x10"}},
		{name: "a value and its comment", ours: change{"hp: 1", "hp: 9"}, theirs: change{"weak", "frail"}},
		{name: "in braces", ours: change{"hp: 3", "hp: 4"}, theirs: change{"name: b", "name: b, tag: t"}},
		{name: "lines of a text", ours: change{"one", "One"}, theirs: change{"three", "Three"}},
		{name: "a removal", ours: change{b, ""}, theirs: change{"three", "Three"}},
		{
			name: "a move and a change", ours: change{b, "    children:\n      - class: crate\n        properties: {name: b, hp: 3}\n"}, theirs: change{"hp: 3", "hp: 4"},
		},
		{
			name: "two values added", ours: change{"mass: 2\n", "mass: 2\n      x: 1\n"}, theirs: change{"mass: 2\n", "mass: 2\n      y: 2\n"},
			both: change{"mass: 2\n", "mass: 2\n      x: 1\n      y: 2\n"},
		},
		{
			name: "braces made a block", ours: change{" {name: b, hp: 3}", "\n      name: b\n      hp: 3"}, theirs: change{"hp: 3", "hp: 3, x: 1"},
			both: change{" {name: b, hp: 3}", "\n      name: b\n      hp: 3\n      x: 1"},
		},
	} {
		s.run(t, "a.yaml", base)
	}
}

func TestMapEditorJSONIsMergedByValue(t *testing.T) {
	const base = `[{"class_id": "crate", "parameters_data": {"uid": {"value": 1}, "hp": {"value": 2}, "position": {"children": {"x": {"value": 3}, "y": {"value": 4}}}}}]`
	for _, s := range []scenario{
		{name: "two members", ours: change{"3", "7"}, theirs: change{"4", "8"}},
		{
			name: "one value", ours: change{"3", "7"}, theirs: change{"3", "8"},
			conflict: `crate[1]: position.x: changed in two ways (base "3", ours "7", theirs "8")`,
		},
	} {
		s.run(t, "a.json", base)
	}
}

func TestAGridIsMergedByCell(t *testing.T) {
	const base = "1,2,3\n4,5,6\n7,8,9\n"
	for _, s := range []scenario{
		{name: "one row", ours: change{"4", "40"}, theirs: change{"6", "-1"}},
		{name: "a row added", ours: change{"1,", "0,0,0\n1,"}, theirs: change{"2", "20"}},
		{name: "a column added", ours: change{"1,", "0,1,", "4,", "0,4,", "7,", "0,7,"}, theirs: change{"5", "50"}},
		{
			name: "one cell", ours: change{"6", "60"}, theirs: change{"6", "61"},
			conflict: `col 2, row 1: changed in two ways (base "6", ours "60", theirs "61")`,
		},
	} {
		s.run(t, "a.csv", base)
	}
}
