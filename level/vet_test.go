package level_test

import (
	"errors"
	"slices"
	"strconv"
	"testing"
	"testing/fstest"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
)

var errTooMany = errors.New("a shelf holds three things")

// shelf is a format whose every file is a root with one jar.
type shelf struct{}

func (shelf) Name() string              { return "shelf" }
func (shelf) Extensions() []string      { return nil }
func (shelf) Detect(*level.Source) bool { return false }

func (shelf) Decode(*level.Source) (*level.Document, error) {
	jar := &level.Element{Class: "jar", Properties: []level.Property{{Name: "id", Text: "1"}}}
	lastID := 1
	doc := &level.Document{Root: &level.Element{Class: "level", Children: []*level.Element{jar}}}
	*private.Document(doc) = private.DocumentHooks{
		Vet: func(root *level.Element) error {
			if len(root.Children) > 3 {
				return errTooMany
			}
			return nil
		},
		Complete: func(added, _ *level.Element) error {
			lastID++
			added.Properties = slices.DeleteFunc(added.Properties, func(p level.Property) bool { return p.Name == "id" })
			added.Properties = append(added.Properties, level.Property{Name: "id", Text: strconv.Itoa(lastID)})
			if private.Element(added).Original == nil {
				added.Inherited = []level.Inherited{{Layer: bag.Default, Properties: []level.Property{{Name: "lid", Text: "tin"}}}}
			}
			return nil
		},
	}
	return doc, nil
}

func TestFormatCompletesAndRefusesEdits(t *testing.T) {
	lvl, err := level.Load(fstest.MapFS{"a": {Data: []byte("jar")}}, "a", level.Options{Format: shelf{}})
	if err != nil {
		t.Fatal(err)
	}
	var spawned, copied level.Object
	err = lvl.Blueprint().Edit("", func(e *level.Edit) (err error) {
		if spawned, err = e.Spawn(nil, "jar", nil); err != nil {
			return err
		}
		copied, err = e.Duplicate(spawned)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if id := spawned.Properties().Int("id"); id != 2 {
		t.Errorf("the spawned jar has the id %d, want 2", id)
	}
	if id := copied.Properties().Int("id"); id != 3 {
		t.Errorf("the duplicate has the id %d, want 3", id)
	}
	if lid := copied.Properties().String("lid"); lid != "tin" {
		t.Errorf("the duplicate inherits the lid %q, want tin", lid)
	}

	err = lvl.Blueprint().Edit("", func(e *level.Edit) error {
		_, err := e.Spawn(nil, "jar", level.Values{"name": "fourth"})
		return errors.Join(err, e.Set(spawned, "lid", "cork"))
	})
	if !errors.Is(err, errTooMany) {
		t.Fatalf("a fourth jar gives %v, want %v", err, errTooMany)
	}
	if lid := spawned.Properties().String("lid"); lid != "tin" {
		t.Errorf("the refused edit has left the lid %q", lid)
	}
	if _, err := lvl.Find("fourth"); err == nil {
		t.Error("the refused edit has left its jar")
	}
}
