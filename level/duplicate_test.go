package level_test

import (
	"testing"

	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
)

func TestObjectsDuplicatedTogetherReferToEachOthersCopies(t *testing.T) {
	lvl := files{
		"classes.xml": `<classes><class name="link"><property name="to" type="ref" default=""/></class></classes>`,
		"a.xml":       `<level><link name="a" to="b"/><link name="b" to="a"/><link name="c" to="d"/><link name="d" to="a"/></level>`,
	}.load(t, quiet())
	a, b, c := find(t, lvl, "a"), find(t, lvl, "b"), find(t, lvl, "c")
	duplicate := func(objects ...level.Object) error {
		return lvl.Blueprint().Edit("", func(e *level.Edit) error {
			_, err := private.Level(lvl).DuplicateAll(e, objects)
			return err
		})
	}
	must(t, duplicate(a, b, c))
	for from, to := range map[string]string{"a2": "b2", "b2": "a2", "c2": "d", "a": "b", "b": "a", "d": "a"} {
		equal(t, get(t, lvl, from+".to"), to)
	}
	fails(t, duplicate(a, a), "given twice")
	edit(t, lvl, func(e *level.Edit) error { return e.Move(b, a, nil) })
	fails(t, duplicate(a, b), "below another")
}
