package formattest

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/level"
)

// replacement is another text for a run of a file's bytes.
type replacement struct {
	start, end int
	text       string
}

// jsonDamage returns the ways to take a key from a JSON text, or to give a value another shape.
func jsonDamage(n *datatree.Node) (all []replacement) {
	for _, item := range n.Items {
		if item.Key != nil {
			all = append(all, replacement{item.Key.Start, item.Key.End, `"other"`})
		}
		for _, shape := range []string{`null`, `0`, `-1`, `"x"`, `[]`, `{}`, `[{}]`, `[[]]`, `[null]`, `{"a": {}}`} {
			all = append(all, replacement{item.Value.Start, item.Value.End, shape})
		}
		all = append(all, jsonDamage(item.Value)...)
	}
	return all
}

var (
	xmlAttribute = regexp.MustCompile(` \w+="([^"]*)"`)
	xmlStartTag  = regexp.MustCompile(`<(\w+)[^>]*>`)
)

// xmlDamage returns the ways to take away or spoil an attribute, or to put an element where it has no place.
func xmlDamage(text string) (all []replacement) {
	for _, at := range xmlAttribute.FindAllStringSubmatchIndex(text, -1) {
		all = append(all, replacement{at[0], at[1], ""})
		for _, value := range []string{"", "0", "-1", "x"} {
			all = append(all, replacement{at[2], at[3], value})
		}
	}
	var strays []string
	for _, tag := range xmlStartTag.FindAllStringSubmatch(text, -1) {
		strays = append(strays, "<"+tag[1]+"/>")
	}
	slices.Sort(strays)
	strays = slices.Compact(strays)
	for _, at := range xmlStartTag.FindAllStringIndex(text, -1) {
		for _, stray := range strays {
			all = append(all, replacement{at[1], at[1], stray})
		}
	}
	return all
}

// FuzzMisshapenMerge merges versions of an XML or JSON file that are well-formed, but lack what
// their format requires. Changing bytes at random seldom makes those. Edited is another sound
// version. No merge may panic, and a side that has changed nothing must not alter the other.
func FuzzMisshapenMerge(f *testing.F, name, base, edited string) {
	damage := xmlDamage(base)
	if !strings.HasPrefix(base, "<") {
		file, err := datatree.ParseJSON(base, datatree.Limits{Depth: 100})
		if err != nil {
			f.Fatal(err)
		}
		damage = jsonDamage(file.Root)
	}
	const seeds = 30
	for i := 0; i < len(damage); i += len(damage)/seeds + 1 {
		f.Add(uint16(i))
	}
	options := level.Options{Logger: zap.NewNop(), Registry: new(level.Registry)}
	f.Fuzz(func(t *testing.T, which uint16) {
		r := damage[int(which)%len(damage)]
		odd := base[:r.start] + r.text + base[r.end:]
		for _, v := range [][3]string{{base, odd, edited}, {base, edited, odd}, {odd, base, edited}, {odd, edited, odd}, {base, odd, base}} {
			m, err := level.Merge(name, []byte(v[0]), []byte(v[1]), []byte(v[2]), options)
			if err != nil {
				continue
			}
			for _, side := range []level.Side{level.Unsettled, level.Ours, level.Theirs} {
				for i := range m.Conflicts {
					m.Conflicts[i].Choice = side
				}
				text, err := m.Bytes()
				if v[0] == v[2] && len(m.Conflicts) == 0 && (err != nil || string(text) != v[1]) {
					t.Errorf("an unchanged side has changed ours to %q, with the error %v", text, err)
				}
			}
		}
	})
}
