package level_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

func TestAChangeTouchesOnlyItsOwnBytes(t *testing.T) {
	set := func(at, value string) func(*level.Level) error {
		return func(l *level.Level) error { return l.Set(at, value) }
	}
	unset := func(at string) func(*level.Level) error { return func(l *level.Level) error { return l.Unset(at) } }
	add := func(at string) func(*level.Level) error {
		return func(l *level.Level) error {
			_, err := l.Spawn(find(t, l, at), "n", level.Values{"v": "1"})
			return err
		}
	}
	remove := func(at string) func(*level.Level) error {
		return func(l *level.Level) error { return l.Remove(find(t, l, at)) }
	}
	for _, c := range []struct {
		name, before, after string
		change              func(*level.Level) error
	}{
		{"value", `<a  x = '1'  y="&#65;" />`, `<a  x = '&apos;"&#10;'  y="&#65;" />`, set("/a.x", "'\"\n")},
		{"same text in another spelling", `<a y="&#65;"/>`, `<a y="&#65;"/>`, set("/a.y", "A")},
		{"letter case", `<a Color="1"/>`, `<a Color="2"/>`, set("/a.color", "2")},
		{"repeated", `<a x="1" x="2"/>`, `<a x="1" x="3"/>`, set("/a.x", "3")},
		{"unset repeated", `<a x="1" y="0" x="2"/>`, `<a y="0"/>`, unset("/a.x")},
		{"new attribute", "<a x='1'\r\n   y='2' />", "<a x='1'\r\n   y='2'\r\n   z='3' />", set("/a.z", "3")},
		{"forbidden name", `<a/>`, `<a _x0032_d_x0020_x="1"/>`, set("/a.2d x", "1")},
		{"sibling", "<a>\r\n  <b x='1' /> <!-- b -->\r\n</a>", "<a>\r\n  <b x='1' /> <!-- b -->\r\n  <n v='1' />\r\n</a>", add("/a")},
		{"first child", "<a>\n  <b/>\n</a>", "<a>\n  <b>\n    <n v=\"1\"/>\n  </b>\n</a>", add("/a/b")},
		{"into an empty pair", "<a>\n\t<b></b>\n</a>", "<a>\n\t<b>\n\t\t<n v=\"1\"/>\n\t</b>\n</a>", add("/a/b")},
		{"one line", `<a><b/></a>`, `<a><b/><n v="1"/></a>`, add("/a")},
		{"remove a line", "<a>\n\t<!-- b -->\n\t<b><c/></b>\n\n\t<d/>\n</a>", "<a>\n\t<!-- b -->\n\n\t<d/>\n</a>", remove("/a/b")},
		{"remove before a comment", "<a>\n\t<b/> <!-- b -->\n</a>", "<a>\n\t<!-- b -->\n</a>", remove("/a/b")},
		{"Latin-1", "<?xml version='1.0' encoding='ISO-8859-1'?><a x='\xe9'/>", "<?xml version='1.0' encoding='ISO-8859-1'?><a x='\xe9' y='\xfc&#937;'/>", set("/a.y", "üΩ")},
		{"UTF-16", "\xff\xfe<\x00a\x00/\x00>\x00", "\xff\xfe<\x00a\x00 \x00x\x00=\x00\"\x00\xa9\x03\"\x00/\x00>\x00", set("/a.x", "Ω")},
		{"byte order mark", "\ufeff\n<a/>", "\ufeff\n<a x=\"1\"/>", set("/a.x", "1")},
	} {
		t.Run(c.name, func(t *testing.T) {
			lvl := files{"a.xml": c.before}.load(t, quiet())
			must(t, c.change(lvl))
			equal(t, saved(t, lvl), c.after)
			equal(t, dump(files{"a.xml": c.after}.load(t, quiet())), dump(lvl))
			lvl.Reset()
			equal(t, saved(t, lvl), c.before)
		})
	}
}

func TestGzipIsWrittenBack(t *testing.T) {
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	_, err := io.WriteString(z, `<a x="1"/>`)
	must(t, errors.Join(err, z.Close()))
	lvl := files{"a.xml": packed.String()}.load(t, quiet())
	must(t, lvl.Set("/a.x", 2))
	r, err := gzip.NewReader(strings.NewReader(saved(t, lvl)))
	must(t, err)
	text, err := io.ReadAll(r)
	must(t, err)
	equal(t, string(text), `<a x="2"/>`)
}

func TestSaveRefusesAFileThatSomeoneElseChanged(t *testing.T) {
	folder := files{"a.xml": `<a x="1"/>`}.onDisk(t)
	ours, theirs := open(t, folder, quiet()), open(t, folder, quiet())
	must(t, errors.Join(theirs.Set("/a.x", 2), theirs.Save(), theirs.Set("/a.x", 3), theirs.Save()))
	edit(t, ours, func(e *level.Edit) error { return e.Set(ours.Root(), "x", 4) })
	equal(t, errors.Is(ours.Save(), level.ErrChanged), true)
	equal(t, errors.Is(ours.SaveAs(filepath.Join(folder, "a.xml")), level.ErrChanged), true)

	seen, err := ours.Blueprint().Pending()
	must(t, err)
	equal(t, seen[0].Conflict, true)
	equal(t, seen[0].Before+seen[0].After, `<a x="3"/><a x="4"/>`)
	must(t, errors.Join(theirs.Set("/a.x", 5), theirs.Save()))
	equal(t, errors.Is(ours.Blueprint().Overwrite(seen), level.ErrChanged), true)
	equal(t, contents(t, folder, "a.xml"), `<a x="5"/>`)
	seen, err = ours.Blueprint().Pending()
	must(t, errors.Join(err, ours.Blueprint().Overwrite(seen)))
	equal(t, contents(t, folder, "a.xml"), `<a x="4"/>`)
}

func TestSavingNeverCommits(t *testing.T) {
	folder := files{"a.xml": `<a x="1"/>`}.onDisk(t)
	lvl := open(t, folder, quiet())
	must(t, errors.Join(lvl.Set("/a.x", 2), lvl.Save()))
	lvl.Reset()
	equal(t, get(t, lvl, "/a.x"), "1")
	must(t, errors.Join(lvl.Set("/a.x", 3), lvl.Commit(), lvl.Set("/a.x", 4)))
	lvl.Reset()
	equal(t, saved(t, lvl), `<a x="3"/>`)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, os.ErrClosed }

func TestAFailedWriteIsReported(t *testing.T) {
	_, err := files{"a.xml": `<a/>`}.load(t, quiet()).WriteTo(fullDisk{})
	equal(t, errors.Is(err, os.ErrClosed), true)
}

func TestExportKeepsCommentsAndReportsWhatItDrops(t *testing.T) {
	var out strings.Builder
	dropped, err := files{"a.xml": "<!DOCTYPE a><!--1--><a x='1' x='&#10;'><!--2--><b>t</b><!--3--></a>"}.load(t, quiet()).Export(&out, level.XML())
	must(t, err)
	equal(t, out.String(), "<!--1-->\n<a x=\"&#xA;\">\n\t<!--2-->\n\t<b>t</b>\n\t<!--3-->\n</a>\n")
	equal(t, len(dropped), 2)
}

func TestExportKeepsACommentWithTheElementWhoseLineItEnds(t *testing.T) {
	var out strings.Builder
	_, err := files{"a.xml": "<a>\n<b/> <!--heavy-->\n<c/>\n</a>"}.load(t, quiet()).Export(&out, level.XML())
	must(t, err)
	equal(t, out.String(), "<a>\n\t<!--heavy-->\n\t<b/>\n\t<c/>\n</a>\n")
}

func boxes(properties string) string {
	return `<classes><class name="box">` + properties + `</class></classes>`
}

func TestValueSetEqualToTheDefaultStaysWhenTheDefaultChanges(t *testing.T) {
	lvl := files{"a.xml": `<box/>`, "classes.xml": boxes(`<property name="n" default="1"/>`)}.load(t, quiet())
	must(t, lvl.Set("/box.n", 1))
	later := files{"a.xml": saved(t, lvl), "classes.xml": boxes(`<property name="n" default="2"/>`)}.load(t, quiet())
	equal(t, get(t, later, "/box.n"), "1")
}

func TestAddingAPropertyToAClassAddsNothingToAnyFile(t *testing.T) {
	lvl := files{"a.xml": `<box n="1"/>`, "classes.xml": boxes(`<property name="n"/><property name="new" default="2"/>`)}.load(t, quiet())
	equal(t, lvl.Root().Properties().Int("new"), 2)
	must(t, lvl.Set("/box.n", 3))
	equal(t, saved(t, lvl), `<box n="3"/>`)
}

func TestRenamedPropertyKeepsItsValues(t *testing.T) {
	lvl := files{
		"a.xml":         `<level><crate name="a" mass="3"/><crate name="b" template="t"/></level>`,
		"templates.xml": `<templates><template name="t" mass="4"/></templates>`,
	}.load(t, typed())
	equal(t, get(t, lvl, "a.density")+get(t, lvl, "b.density"), "34")
	must(t, lvl.Set("a.density", 5))
	equal(t, strings.Contains(saved(t, lvl), `<crate name="a" mass="5"/>`), true)
}

func TestObjectOfAMissingClassSurvivesASaveWithItsChildrenAndComments(t *testing.T) {
	const text = "<level><!-- why --><ufo beam='1'><crate name='a'/>hum</ufo></level>"
	lvl := game(text).load(t, typed())
	must(t, lvl.Set("a.density", 2))
	equal(t, saved(t, lvl), strings.Replace(text, "'a'", "'a' density='2'", 1))
}

func TestChangingAPropertysKindRewritesAndLosesNothing(t *testing.T) {
	lvl := files{"a.xml": `<box n="lots"/>`, "classes.xml": boxes(`<property name="n" type="int"/><property name="m"/>`)}.load(t, quiet())
	equal(t, lvl.Root().Properties().Int("n"), 0)
	must(t, lvl.Set("/box.m", 1))
	equal(t, saved(t, lvl), `<box n="lots" m="1"/>`)
}

func TestMovingOrRenamingAGoTypeBreaksNoFile(t *testing.T) {
	type renamed struct{ *crate }
	options := quiet()
	level.RegisterIn(options.Registry, func() renamed { return renamed{newCrate()} })
	equal(t, findAs[renamed](t, game(`<crate name="a" density="2"/>`).load(t, options), "a").density, 2)
}

func TestFilesHoldNoCountersSoTwoBranchesMerge(t *testing.T) {
	const text = "<level>\n\t<group name=\"a\">\n\t</group>\n\t<group name=\"b\">\n\t</group>\n</level>\n"
	for _, parent := range []string{"a", "b"} {
		lvl := game(text).load(t, typed())
		spawn(t, lvl, find(t, lvl, parent), "crate", nil)
		equal(t, saved(t, lvl), strings.Replace(text, parent+"\">\n", parent+"\">\n\t\t<crate/>\n", 1))
	}
}

func TestANameWithAnUndeclaredPrefixIsWrittenSoThatAnyReaderTakesIt(t *testing.T) {
	lvl := game(`<level xmlns:my="x"/>`).load(t, quiet())
	must(t, errors.Join(lvl.Set("/level.ui:size", 3), lvl.Set("/level.my:size", 4)))
	spawn(t, lvl, nil, "ui:box", level.Values{"ui:w": "1"})
	equal(t, saved(t, lvl), "<level xmlns:my=\"x\" ui_x003A_size=\"3\" my:size=\"4\">\n\t<ui_x003A_box ui_x003A_w=\"1\"/>\n</level>")
}
