package level_test

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

func TestAMovedObjectTakesItsComments(t *testing.T) {
	const group = "<group name=\"g\">\n\t\t<b/>\n\t</group>"
	for name, c := range map[string]struct{ before, parent, after string }{
		"above":       {"<!-- 1 -->\n\t<!-- 2 -->\n\t<a/>\n\t<b/>", "/level", "<b/>\n\t<!-- 1 -->\n\t<!-- 2 -->\n\t<a/>"},
		"on its line": {"<!-- 1 --> <a/> <!-- 2 -->\n\t<b/>", "/level", "<b/>\n\t<!-- 1 --> <a/> <!-- 2 -->"},
		"a heading":   {"<!-- 1 -->\n\n\t<!-- 2 -->\n\t<a/>\n\t<b/>", "/level", "<!-- 1 -->\n\n\t<b/>\n\t<!-- 2 -->\n\t<a/>"},
		"another's":   {"<c/> <!-- 1 -->\n\t<a/>\n\t<b/>", "/level", "<c/> <!-- 1 -->\n\t<b/>\n\t<a/>"},
		"an arrow":    {"<!-- 1 -->\n\tgo -->\n\t<a/>\n\t<b/>", "/level", "<!-- 1 -->\n\tgo -->\n\t<b/>\n\t<a/>"},
		"deeper": {
			"<!-- 1\n\t2 -->\n\t<a/>\n\t" + group, "g",
			"<group name=\"g\">\n\t\t<b/>\n\t\t<!-- 1\n\t2 -->\n\t\t<a/>\n\t</group>",
		},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			t.Run(name, func(t *testing.T) {
				file := func(body string) string { return strings.ReplaceAll("<level>\n\t"+body+"\n</level>\n", "\n", lineEnd) }
				lvl := files{"a.xml": file(c.before)}.load(t, quiet())
				edit(t, lvl, func(e *level.Edit) error { return e.Move(find(t, lvl, "/level/a[1]"), find(t, lvl, c.parent), nil) })
				equal(t, saved(t, lvl), file(c.after))
			})
		}
	}
}

func TestAnObjectMovedOutOfARemovedGroupKeepsItsComment(t *testing.T) {
	lvl := files{"a.xml": "<level>\n\t<group name=\"g\">\n\t\t<!-- 1 -->\n\t\t<a name=\"a\"/>\n\t</group>\n</level>"}.load(t, quiet())
	edit(t, lvl, func(e *level.Edit) error { return e.Move(find(t, lvl, "a"), nil, nil) })
	edit(t, lvl, func(e *level.Edit) error { return e.Remove(find(t, lvl, "g")) })
	equal(t, saved(t, lvl), "<level>\n\t<!-- 1 -->\n\t<a name=\"a\"/>\n</level>")
}
