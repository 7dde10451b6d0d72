package allformats_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
	_ "github.com/propbag/propbag/level/allformats"
)

func loadStrictly(t *testing.T, files map[string]string, name string, overlays ...string) *level.Level {
	t.Helper()
	fsys := fstest.MapFS{"classes.xml": {Data: []byte(`<classes><class name="orc"><property name="hp" type="int"/></class></classes>`)}}
	for path, text := range files {
		fsys[path] = &fstest.MapFile{Data: []byte(text)}
	}
	lvl, err := level.Load(fsys, name, level.Options{Logger: zap.NewNop(), Registry: new(level.Registry), Strict: true, Overlays: overlays})
	if err != nil {
		t.Fatal(err)
	}
	return lvl
}

func wantValue(t *testing.T, lvl *level.Level, at, want string) {
	t.Helper()
	if got, err := lvl.Get(at); got != want {
		t.Errorf("%s: %s is %q (%v), want %q", lvl.Name(), at, got, err, want)
	}
}

const mapStart = `<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8" nextobjectid="3">`

func TestEveryFormatSetsAndDeclaresParameters(t *testing.T) {
	for name, text := range map[string]string{
		"a.json": `{"class": "level", "children": [{"class": "instance", "properties": {"name": "i", "file": "camp.yaml", "life": 5}}]}`,
		"a.tmx": mapStart + `<objectgroup id="1"><object id="1" name="i" type="instance" x="0" y="0"><properties>
<property name="file" type="file" value="camp.yaml"/><property name="life" type="int" value="5"/></properties></object></objectgroup></map>`,
	} {
		lvl := loadStrictly(t, map[string]string{name: text, "camp.yaml": `class: level
children:
  - {class: parameter, properties: {name: life, sets: [chief.hp, "orc[2].hp"]}}
  - {class: orc, properties: {name: chief}}
  - {class: orc}
`}, name)
		wantValue(t, lvl, "chief.hp", "5")
		wantValue(t, lvl, "i/orc[2].hp", "5")
	}
}

func TestOverlaysOverAndInOtherFormats(t *testing.T) {
	const tmx = mapStart + `
 <objectgroup id="1" name="things">
  <object id="1" name="a" type="orc" x="0" y="0"/>
  <object id="2" name="b" type="orc" x="8" y="0"/>
 </objectgroup>
</map>
`
	lvl := loadStrictly(t, map[string]string{
		"a.tmx": tmx, "templates.xml": `<templates><template name="grunt" hp="1"/></templates>`,
		"hard/a.tmx": `<patch><remove target="a"/><override target="b"><properties hp="7"/></override>
			<override target="things"><orc name="c" x="4" template="grunt"/></override></patch>`,
		"mod/a.tmx":          `{"class": "patch", "children": [{"class": "orc", "properties": {"name": "d", "hp": 3}}]}`,
		"mod/templates.yaml": `{class: templates, children: [{class: template, properties: {name: grunt, hp: 2}}]}`,
	}, "a.tmx", "hard", "mod")
	wantValue(t, lvl, "b.hp", "7")
	wantValue(t, lvl, "things/c.hp", "2")
	wantValue(t, lvl, "d.hp", "3")
	if err := lvl.Set("b.x", "16"); err != nil {
		t.Fatal(err)
	}
	var saved strings.Builder
	if _, err := lvl.WriteTo(&saved); err != nil {
		t.Fatal(err)
	}
	if want := strings.Replace(tmx, `x="8"`, `x="16"`, 1); saved.String() != want {
		t.Errorf("the map is saved as\n%s\nwant\n%s", saved.String(), want)
	}
}

func TestCataloguesInAndFromOtherFormats(t *testing.T) {
	const tmx = mapStart + `
 <objectgroup id="1">
  <object id="1" name="c" type="chest" x="0" y="0">
   <properties>
    <property name="key" value="sword"/>
   </properties>
  </object>
  <object id="2" name="iron" type="chest" x="8" y="0"/>
 </objectgroup>
</map>
`
	lvl := loadStrictly(t, map[string]string{
		"classes.xml": `<classes><class name="ware"/><class name="chest"><property name="key" type="ref" in="items.yaml"/></class></classes>`,
		"items.yaml":  `{class: level, children: [{class: ware, properties: {name: sword}}, {class: ware, properties: {name: iron}}]}`,
		"a.tmx":       tmx,
	}, "a.tmx")
	err := lvl.Blueprint().Edit("", func(e *level.Edit) error {
		o, _ := lvl.Find("iron")
		return e.Set(o, "key", "iron")
	})
	if err != nil {
		t.Fatal(err)
	}
	var saved strings.Builder
	if _, err := lvl.WriteTo(&saved); err != nil {
		t.Fatal(err)
	}
	if want := `<property name="key" value="iron"/>`; !strings.Contains(saved.String(), want) {
		t.Errorf("the map is saved as\n%s\nwant %s in it", saved.String(), want)
	}
}
