package rename

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/level"
)

// patchData edits a JSON or YAML file. An encoder changes a value in place, but
// takes a new name for one key less and one more, so keys are respelled first.
func (d *document) patchData() (string, error) {
	patches, err := d.keyPatches()
	if err != nil {
		return "", err
	}
	text := splice.Apply(d.text.Text, patches).String()
	if !slices.ContainsFunc(d.edits, func(e edit) bool { return e.operation != setName }) {
		return text, nil
	}
	encoder, ok := d.format.(level.Encoder)
	if !ok {
		return "", fmt.Errorf("the %s format can't be written", d.format.Name())
	}
	now, err := d.decode(text)
	wanted := d.edited()
	if err != nil || !place(wanted, now) {
		return "", errSpelling
	}
	text, _, err = encoder.Encode(wanted, &level.Source{Name: d.text.Name, Text: text})
	return text, err
}

// keyPatches respells the keys that get new names.
func (d *document) keyPatches() ([]splice.Patch, error) {
	type outerKey struct {
		element *level.Element
		name    string
	}
	var patches []splice.Patch
	patched, outerDone := map[int]bool{}, map[outerKey]bool{}
	for _, e := range d.edits {
		if e.operation != setName {
			continue
		}
		at := d.text.Offset(e.property.Pos)
		patch, ok := keyPatch(d.text.Text, at, e.property.Name, e.name)
		if old, name := withoutCommonEnd(e.property.Name, e.name); !ok && old != e.property.Name {
			if outerDone[outerKey{e.element, old}] { // only from its first value is that key sure to be the nearest
				continue
			}
			outerDone[outerKey{e.element, old}] = true
			patch, ok = keyPatch(d.text.Text, keyBefore(d.text.Text, at, old), old, name)
		}
		if !ok {
			return nil, errSpelling
		}
		if !patched[patch.From] { // through an alias, one key can be several objects'
			patches, patched[patch.From] = append(patches, patch), true
		}
	}
	return patches, nil
}

// withoutCommonEnd returns two dotted names without the last steps that they share.
func withoutCommonEnd(a, b string) (string, string) {
	for {
		i, j := strings.LastIndexByte(a, '.'), strings.LastIndexByte(b, '.')
		if i < 0 || j < 0 || a[i:] != b[j:] {
			return a, b
		}
		a, b = a[:i], b[:j]
	}
}

// keyBefore returns the offset of the nearest key before a value that ends as a name does, or
// else the value's. A format gives positions only to values; the check of the new text catches a wrong find.
func keyBefore(text string, value int, name string) int {
	step := name[strings.LastIndexByte(name, '.')+1:]
	for at := strings.LastIndex(text[:value], step); at >= 0; at = strings.LastIndex(text[:at], step) {
		start := strings.LastIndexAny(text[:at], " \t\r\n{,") + 1
		lead, after := strings.TrimLeft(text[start:at], `"'`), strings.TrimLeft(text[at+len(step):], `"' `)
		line := text[strings.LastIndexByte(text[:start], '\n')+1 : start]
		isComment := strings.HasSuffix(line, "# ") || strings.HasSuffix(line, "// ")
		if strings.HasPrefix(after, ":") && (lead == "" || strings.HasSuffix(lead, ".")) && !isComment {
			return start
		}
	}
	return value
}

// place gives elements the positions of those of a tree of the same shape, by
// which an encoder knows them.
func place(e, like *level.Element) bool {
	e.Pos = like.Pos
	return slices.EqualFunc(e.Children, like.Children, place)
}

var plainKey = regexp.MustCompile(`^[\pL_][\pL\pN_.-]*$`)

// keyPatch respells the key at an offset. In nested maps, that is only the last
// part of a dotted name.
func keyPatch(text string, at int, old, name string) (splice.Patch, bool) {
	quote := ""
	if strings.HasPrefix(text[at:], `"`) || strings.HasPrefix(text[at:], "'") {
		quote = text[at : at+1]
	}
	for !strings.HasPrefix(text[at:], quote+old+quote) {
		outer, rest, nested := strings.Cut(old, ".")
		if !nested || !strings.HasPrefix(name, outer+".") {
			return splice.Patch{}, false
		}
		old, name = rest, name[len(outer)+1:]
	}
	patch := splice.Patch{From: at, To: at + len(quote+old+quote), Text: quote + name + quote}
	if !plainKey.MatchString(name) {
		quoted, _ := json.Marshal(name) // a string always can be
		patch.Text = string(quoted)
	}
	return patch, true
}
