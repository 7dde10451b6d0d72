package inspector

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/propbag/propbag/level"
)

type setCellsRequest struct {
	Cells   []cellValue `json:"cells"`
	Gesture string      `json:"gesture"`
}

// cellValue is a value for an object, or for a template.
type cellValue struct {
	templateKeyRequest
	Object target   `json:"object"`
	Value  *literal `json:"value"`
}

// setCells sets any values in one step, as a paste does.
func (s *session) setCells(r setCellsRequest) (status, error) {
	if len(r.Cells) == 0 {
		return status{}, badRequest(`"cells" is missing`)
	}
	ofTemplates := r.Cells[0].Template != ""
	for _, cell := range r.Cells {
		if cell.Property == "" || cell.Value == nil {
			return status{}, badRequest(`each cell needs "property" and "value"`)
		}
		if (cell.Template != "") != ofTemplates || (cell.Object == target{}) != ofTemplates {
			return status{}, badRequest(`either each cell has an "object", or each has a "template"`)
		}
	}
	if ofTemplates {
		return s.setTemplateCells(r)
	}
	return s.setObjectCells(r)
}

func (s *session) setObjectCells(r setCellsRequest) (status, error) {
	r.Cells = namesFirst(r.Cells)
	objects := make([]level.Object, len(r.Cells))
	for i, cell := range r.Cells { // first, since a new name may change what an address means
		var err error
		if objects[i], err = s.resolve(cell.Object); err != nil {
			return status{}, err
		}
		single := setRequest{propertyRequest: propertyRequest{targets{cell.Object}, cell.Property}, Value: cell.Value}
		if s.knownElsewhere(single) == nil {
			continue
		} else if len(r.Cells) == 1 {
			return s.set(single)
		}
		return status{}, fmt.Errorf("%s: other files may know it by that name, so change one name at a time, and they will follow", labelOf(objects[i]))
	}
	changesPrefab := false
	st, err := s.edit(r.Gesture, func(e *retouch) error {
		for i, cell := range r.Cells {
			if err := e.Set(objects[i], cell.Property, string(*cell.Value)); err != nil {
				return fmt.Errorf("%s: %w", labelOf(objects[i]), err)
			}
			changesPrefab = changesPrefab || namesPrefab(objects[i], cell.Property)
		}
		return nil
	})
	if err != nil || !changesPrefab {
		return st, err
	}
	s.reloads.try() // which brings in the other prefab's objects
	return s.after(nil)
}

// namesFirst puts renames ahead of the references among some cells, which they would otherwise rewrite.
func namesFirst(cells []cellValue) []cellValue {
	var names, others []cellValue
	for _, cell := range cells {
		if strings.EqualFold(cell.Property, "name") {
			names = append(names, cell)
		} else {
			others = append(others, cell)
		}
	}
	return append(names, others...)
}

// setTemplateCells checks every value before it sets one, since each is an edit of its own. A
// gesture makes them one step.
func (s *session) setTemplateCells(r setCellsRequest) (status, error) {
	for _, cell := range r.Cells {
		t, key, err := s.templateKey(cell.templateKeyRequest)
		if err != nil {
			return status{}, err
		}
		if err := s.checkTemplateValue(s.classesUsing(t), key.Key, string(*cell.Value)); err != nil {
			return status{}, fmt.Errorf("%s: %w", t.Name(), err)
		}
	}
	name, label := cmp.Or(r.Gesture, rand.Text()), ""
	if len(r.Cells) > 1 {
		label = fmt.Sprintf("set %d values of templates", len(r.Cells))
	}
	s.joinGesture(name)
	for _, cell := range r.Cells {
		if _, err := s.setTemplateAs(label, setTemplateRequest{cell.templateKeyRequest, cell.Value, name}); err != nil {
			_, _ = s.cancel(cancelRequest{name}) // it is the last edit
			return status{}, err
		}
	}
	return s.status(none{})
}
