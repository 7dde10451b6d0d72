package level_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/beevik/etree"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

func TestLayersAnswerInOrderAndExplainThemselves(t *testing.T) {
	lvl := game("<level>\n<crate name='a' template='wet' friction='.2'/>\n</level>").load(t, typed())
	equal(t, dump(lvl), `/level 
/level/crate[1] "density"="1.1"(template) "friction"=".2"(override) "name"="a"(override) "pos"="0 0 0"(default) "target"=""(default) "template"="wet"(override)`)
	origins, err := bag.Explain(find(t, lvl, "a"), "friction")
	must(t, err)
	equal(t, fmt.Sprint(origins[1:]), "[{template wet 0.3 false false templates.xml:3:52} {override  .2 false true a.xml:2:32}]")
}

func TestHooksRunOnceWhenEveryObjectExists(t *testing.T) {
	lvl := game(`<level><crate name="a" target="b" density="3"/><crate name="b"/></level>`).load(t, typed())
	a := findAs[*crate](t, lvl, "a")
	equal(t, a.loads, 1)
	equal(t, a.density, 3)
	equal(t, a.target, find(t, lvl, "b"))
}

func TestEveryProblemIsReportedInOnePassAndSurvives(t *testing.T) {
	const text = `<level>
<crate densty="2" template="rubbr"/>
<crat><crate Friction="1" mass="2" density="3" pos="1" pos="2 & 3"/></crat>
<CRATE template=" Steel"/>
</level>`
	lvl := game(text).load(t, typed())
	equal(t, messages(lvl.Diagnostics()), `a.xml:2:8: warning: crate has no property "densty"; did you mean "density"?
a.xml:2:29: warning: unknown template "rubbr"; did you mean "rubber"?
a.xml:3:2: warning: unknown class "crat"; did you mean "crate"?
a.xml:3:63: warning: a bare "&" is read as itself; XML wants "&amp;"
a.xml:3:14: note: property "Friction" is taken as "friction"
a.xml:3:27: note: "mass" is a former name of property "density"
a.xml:3:36: warning: "density" and "mass" are one property; "density" wins
a.xml:3:56: warning: attribute "pos" is repeated; the last one wins
a.xml:4:2: note: class "CRATE" is taken as "crate"
a.xml:4:18: note: template " Steel" is taken as "steel"`)
	equal(t, get(t, lvl, "/level/crate[1].densty"), "2")
	equal(t, get(t, lvl, "/level/crat/crate.pos"), "2 & 3")
	equal(t, get(t, lvl, "/level/crate[2].density"), "7.8")
	equal(t, saved(t, lvl), text)
}

func TestStrictModeChecksValuesAndFailsOnWarnings(t *testing.T) {
	g, options := game(`<level><crate density="heavy" target="nobody" colour="1"/></level>`), typed()
	options.Strict = true
	_, err := level.Load(g.fs(), "a.xml", options)
	fails(t, err, `a.xml:1:15: error: crate.density: "heavy" is not a number`, `no such object: "nobody"`, `no property "colour"`)
}

func TestOrdinaryLoadConvertsNothingAndCheckDoes(t *testing.T) {
	lvl := files{
		"a.xml":         `<level><box n="x"/><box template="t"/><box template="t" n="1"/></level>`,
		"templates.xml": `<templates><template name="t" n="9"/></templates>`,
		"classes.xml":   `<classes><class name="box"><property name="n" type="int" max="5"/></class></classes>`,
	}.load(t, quiet())
	equal(t, messages(lvl.Diagnostics()), "")
	equal(t, messages(lvl.Check()), `a.xml:1:13: warning: box.n: "x" is not a number
templates.xml:1:31: warning: box.n: "9" is above the maximum of 5`)
}

func TestBadReadWarnsOncePerLevelWithFields(t *testing.T) {
	core, logs := observer.New(zap.WarnLevel)
	options := typed()
	options.Logger = zap.New(core)
	g := game(`<level><crate pos="x"/><crate pos="y"/></level>`)
	for range 2 {
		lvl := g.load(t, options)
		for o := range lvl.Children(lvl.Root()) {
			equal(t, o.Properties().Vec3("pos"), [3]float64{})
		}
	}
	equal(t, logs.Len(), 2)
	equal(t, fmt.Sprint(logs.All()[0].ContextMap()), "map[class:crate code:bad-value column:15 file:a.xml line:1 property:pos]")
}

func TestMalformedFilesAreErrorsWithPositions(t *testing.T) {
	for text, want := range map[string]string{
		"":                   "a.xml:1:1: error: the file is empty",
		"<a>\r<b>\r</a>":     "a.xml:3:1: error: mismatched tag",
		"<a/><b/>":           "a.xml:1:5: error: <b> is a second root",
		"\n  {\"class\": 1}": "a.xml:2:3: error: ",
	} {
		_, err := level.Load(files{"a.xml": text}.fs(), "a.xml", quiet())
		fails(t, err, want)
		if _, ok := errors.AsType[diag.List](err); !ok {
			t.Errorf("%q: %T is no diag.List", text, err)
		}
	}
	_, err := level.Load(files{}.fs(), "a.xml", quiet())
	equal(t, errors.Is(err, fs.ErrNotExist), true)
	_, err = level.Load(files{"a.xml": "<a>", "templates.xml": "<templates>"}.fs(), "a.xml", quiet())
	fails(t, err, "templates.xml:1:1", "a.xml:1:1")
}

func TestLevelCutAtEveryByteIsAnErrorOrALevel(t *testing.T) {
	for _, name := range []string{"yard.xml", "classes.xml", "templates.xml", "prefabs/tower.xml"} {
		g := files{}
		for _, name := range []string{"yard.xml", "classes.xml", "templates.xml", "prefabs/tower.xml"} {
			g[name] = contents(t, "../testdata", name)
		}
		whole := strings.TrimSpace(g[name])
		for i := range len(whole) {
			g[name] = whole[:i]
			_, err := level.Load(g.fs(), "yard.xml", quiet())
			fails(t, err, name+":")
		}
	}
}

func TestOpenClassesTakeAnyKeyAndWarnOfNearMatches(t *testing.T) {
	lvl := game(`<scene><box name="a" color="1" template="steel"/><box name="b"/></scene>`).load(t, quiet())
	equal(t, messages(lvl.Diagnostics()), "")
	equal(t, get(t, lvl, "a.density"), "7.8")
	_, err := lvl.Get("b.color")
	equal(t, errors.Is(err, bag.ErrUnknown), true)
	must(t, errors.Join(lvl.Set("b.color", 2), lvl.Set("b.weight", 2), lvl.Set("b.colr", 2)))
	equal(t, messages(lvl.Diagnostics()), `a.xml:1:50: warning: no other box has a property "colr"; did you mean "color"?`)
}

func TestGoWinsOverTheClassFile(t *testing.T) {
	lvl := files{
		"a.xml":       `<level><crate name="a"/><barrel name="b"/></level>`,
		"classes.xml": `<classes><class name="crate"><property name="density" default="5"/></class><class name="barrel" extends="crate"/></classes>`,
	}.load(t, typed())
	equal(t, get(t, lvl, "a.density")+" "+get(t, lvl, "b.density"), "1.0 1.0")
	equal(t, strings.Contains(messages(lvl.Diagnostics()), "differs from its declaration in Go"), true)
}

func TestTemplatesAreFoundAboveButNotBeyondTheRepository(t *testing.T) {
	folder := files{
		"templates.xml": materials, "repo/.git/HEAD": "", "repo/a.xml": `<a template="steel"/>`,
		"mod/Templates.xml.mp3": `<templates><template name="steel" density="9"/></templates>`, "mod/levels/a.xml": `<a template="steel"/>`,
	}.onDisk(t)
	equal(t, get(t, open(t, filepath.Join(folder, "mod/levels"), quiet()), "/a.density"), "9")
	equal(t, open(t, filepath.Join(folder, "repo"), quiet()).Diagnostics()[0].Code, diag.UnknownTemplate)
}

func TestEtreeIsAWayInAndOut(t *testing.T) {
	root := etree.NewElement("level")
	root.CreateElement("crate").CreateAttr("friction", "a\nb")
	lvl, err := level.FromEtree("mine", root, typed())
	must(t, err)
	must(t, lvl.Set("/level/crate.density", 2.0))
	doc, err := lvl.Etree()
	must(t, err)
	text, err := doc.WriteToString()
	must(t, err)
	equal(t, text, `<level><crate friction="a&#xA;b" density="2.0"/></level>`)
}

func TestNewLevelIsBuiltAndSaved(t *testing.T) {
	lvl, err := level.New(typed())
	must(t, err)
	spawn(t, lvl, spawn(t, lvl, nil, "group", nil), "crate", level.Values{"density": "2", "name": "a"})
	path := filepath.Join(t.TempDir(), "new.xml")
	fails(t, lvl.Save(), "SaveAs")
	must(t, lvl.SaveAs(path))
	equal(t, contents(t, path, ""), "<level>\n\t<group>\n\t\t<crate name=\"a\" density=\"2\"/>\n\t</group>\n</level>\n")
}

func TestElementTextIsReadable(t *testing.T) {
	lvl := game("<a><note name='n'> x &lt;\r\n<![CDATA[<y>]]></note><p name='p'>\n hi <b/>\n</p></a>").load(t, quiet())
	equal(t, lvl.Text(find(t, lvl, "n")), " x <\n<y>")
	equal(t, lvl.Text(find(t, lvl, "p")), "hi")
}

func TestLimitsRefuseClearly(t *testing.T) {
	var attributes strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&attributes, " a%d=''", i)
	}
	for _, c := range []struct {
		text   string
		limits level.Limits
		want   string
	}{
		{strings.Repeat("<a>", 1_000_000), level.Limits{}, "deeper than the limit of 512"},
		{"<a" + attributes.String() + "/>", level.Limits{}, "limit of 65535 attributes"},
		{"<a><b/><b/></a>", level.Limits{Objects: 2}, "limit of 2 objects"},
		{"<a><b/><b/></a>", level.Limits{Bytes: 14}, "limit of 14 bytes"},
	} {
		options := quiet()
		options.Limits = c.limits
		_, err := level.Read("a.xml", strings.NewReader(c.text), options)
		fails(t, err, c.want)
	}
}

func TestEntitiesAreNeverExpandedAndWarningsAreBounded(t *testing.T) {
	lvl := files{"a.xml": `<!DOCTYPE a [<!ENTITY x "boom"><!ENTITY y "&x;&x;">]><a v="&y;">` + strings.Repeat(`<b v="&"/>`, 5000) + "</a>"}.load(t, quiet())
	equal(t, get(t, lvl, "/a.v"), "&y;")
	list := lvl.Diagnostics()
	equal(t, len(list), 501)
	equal(t, list[500].Message, "4501 more problems of the kinds above are not shown")
}

func TestRegisteringTwiceOrSettingInAFactoryPanics(t *testing.T) {
	panics := func(want string, register func(*level.Registry)) {
		defer func() { fails(t, fmt.Errorf("%v", recover()), want) }()
		register(typed().Registry)
	}
	panics("registered twice", func(r *level.Registry) { level.RegisterIn(r, newCrate) })
	panics("does not call Init", func(r *level.Registry) { level.RegisterIn(r, func() *crate { return new(crate) }) })
	panics(`sets "density"`, func(r *level.Registry) {
		level.RegisterIn(r, func() *crate {
			c := newCrate()
			must(t, c.Set("density", 2))
			return c
		})
	})
}

func TestManyGoroutinesReadAtOnce(t *testing.T) {
	options := quiet()
	lvl, err := level.Load(os.DirFS("../testdata"), "yard.xml", options)
	must(t, err)
	for range 100 {
		spawn(t, lvl, nil, "crate", level.Values{"density": "2"})
	}
	var group sync.WaitGroup
	results := make([]string, 4)
	for i := range results {
		group.Go(func() {
			sum := 0.0
			for o := range lvl.All() {
				sum += o.Properties().Float("density") + o.Properties().Vec3("pos")[0] + float64(o.Properties().Int("DENSITY"))
			}
			results[i] = fmt.Sprint(sum, dump(lvl), saved(t, lvl), len(lvl.Check()), get(t, lvl, "/level/crate[90].density"))
		})
	}
	group.Wait()
	for _, r := range results {
		equal(t, r, results[0])
	}
}
