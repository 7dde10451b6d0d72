package rename

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/level"
)

// patchData edits a JSON or YAML file. An encoder changes a value in place, but
// takes a new name for one key less and one more, so keys are respelled first.
func (d *document) patchData() (string, error) {
	var patches []splice.Patch
	done := map[diag.Position]bool{} // through an alias, one key can be several objects'
	for _, e := range d.edits {
		if e.operation != setName || done[e.property.Pos] {
			continue
		}
		patch, ok := keyPatch(d.text.Text, d.text.Offset(e.property.Pos), e.property.Name, e.name)
		if !ok {
			return "", errSpelling
		}
		patches, done[e.property.Pos] = append(patches, patch), true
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
