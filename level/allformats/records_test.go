package allformats_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
	_ "github.com/propbag/propbag/level/allformats"
)

const (
	heroClasses = `<classes><record name="stack"><property name="item"/></record>
<class name="hero"><property name="bag" type="list" of="stack"/><property name="worn" type="map" of="stack"/></class></classes>`
	heroTemplates = `{"class": "templates", "children": [
	{"class": "template", "properties": {"name": "squire", "worn": {"head": {"item": "cap"}}}},
	{"class": "template", "properties": {"name": "bare", "extends": "squire", "worn": {}}}]}`
)

func loadHero(t *testing.T, name, text string) (*level.Level, level.Object) {
	t.Helper()
	files := fstest.MapFS{name: {Data: []byte(text)}, "classes.xml": {Data: []byte(heroClasses)}, "templates.json": {Data: []byte(heroTemplates)}}
	lvl, err := level.Load(files, name, level.Options{Logger: zap.NewNop()})
	if err != nil {
		t.Fatal(err)
	}
	hero, err := lvl.Find("h")
	if err != nil {
		t.Fatal(err)
	}
	return lvl, hero
}

// edited makes an edit, and returns the level's file.
func edited(t *testing.T, lvl *level.Level, change func(*level.Edit) error) string {
	t.Helper()
	if err := lvl.Blueprint().Edit("", change); err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if _, err := lvl.Blueprint().WriteTo(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func expectWorn(t *testing.T, lvl *level.Level, hero level.Object, keys string) {
	t.Helper()
	if got := hero.Properties().String("worn.keys"); got != keys {
		t.Errorf("the hero wears %q, want %q", got, keys)
	}
	if problems := lvl.Check(); len(problems) > 0 {
		t.Errorf("got %v, want no problems", problems)
	}
}

func TestAnEmptyMapDropsTheInheritedItems(t *testing.T) {
	for name, text := range map[string]string{
		"a.json": `{"class": "level", "children": [{"class": "hero", "properties": {"name": "h", "template": "squire", "worn": {}, "extra": {}}}]}`,
		"a.yaml": "class: level\nchildren:\n  - class: hero\n    properties:\n      name: h\n      template: squire\n      worn: {}\n      extra: {}\n",
	} {
		t.Run(name, func(t *testing.T) {
			lvl, hero := loadHero(t, name, text)
			expectWorn(t, lvl, hero, "")
			lvl, hero = loadHero(t, name, edited(t, lvl, func(e *level.Edit) error { return e.Set(hero, "worn.feet.item", "boots") }))
			expectWorn(t, lvl, hero, "feet")
			lvl, hero = loadHero(t, name, edited(t, lvl, func(e *level.Edit) error { return e.Unset(hero, "worn") }))
			expectWorn(t, lvl, hero, "head")
		})
	}
}

func TestAnEmptyMapInATemplateDropsTheInheritedItems(t *testing.T) {
	lvl, hero := loadHero(t, "a.xml", `<level><hero name="h" template="bare"/></level>`)
	expectWorn(t, lvl, hero, "")
}

func TestALoadWarnsOfAnItemBeyondTheLengthUntilItIsMended(t *testing.T) {
	lvl, hero := loadHero(t, "a.yaml", "class: level\nchildren:\n  - class: hero\n    properties:\n      name: h\n      bag:\n        - {item: axe}\n        - {item: key}\n      bag.length: 1\n")
	want := `a.yaml:8:12: warning: hero.bag.1.item: it is ignored, since bag.length is "1"`
	if got := fmt.Sprint(lvl.Diagnostics()); got != want {
		t.Errorf("the load says %q, want %q", got, want)
	}
	if got := fmt.Sprint(lvl.Check()); got != want {
		t.Errorf("the check says %q, want %q", got, want)
	}
	edited(t, lvl, func(e *level.Edit) error { return e.Set(hero, "bag.length", 2) })
	expectWorn(t, lvl, hero, "")
}
