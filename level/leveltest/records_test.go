package leveltest_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/leveltest"
)

type drop struct {
	Item   string
	Chance float64 `prop:",default=1"`
}

type enemy struct {
	bag.Bag
	Pace  float64
	Loot  []drop
	Phase complex128
}

func enemies() *level.Registry {
	var r level.Registry
	level.RegisterIn(&r, func() *enemy {
		e := new(enemy)
		bag.Declare(e, "enemy", e)
		return e
	})
	return &r
}

func checkEnemies(t *testing.T, path, update string) (failures, logged string) {
	t.Setenv("LEVELTEST_UPDATE", update)
	var r recorder
	leveltest.CheckClasses(&r, path, enemies())
	return strings.Join(r.failures, "\n"), strings.Join(r.logged, "\n")
}

func TestAClassFileWithoutGosListIsLoggedAndUpdated(t *testing.T) {
	path, now := classFile(t, `<classes><!-- foes --><class name="enemy"><property name="pace" type="float" default="0.0"/></class></classes>`)
	if failures, logged := checkEnemies(t, path, ""); failures != "" || !strings.Contains(logged, `lacks property "loot"`) {
		t.Errorf("failures: %q; logged: %q", failures, logged)
	}
	checkEnemies(t, path, "1")
	for _, want := range []string{"<!-- foes -->", `<record name="drop">`, `of="drop"`} {
		if !strings.Contains(now(), want) {
			t.Errorf("the file lacks %s:\n%s", want, now())
		}
	}
	if failures, logged := checkEnemies(t, path, ""); failures+logged != "" {
		t.Errorf("after the update, failures: %q; logged: %q", failures, logged)
	}
}

func TestARecordThatDiffersFailsAndIsMended(t *testing.T) {
	path, now := classFile(t, `<classes>
<record name="drop" doc="left behind"><property name="item" type="string"/><!-- odds --><property name="chance" type="float" default="0.5"/></record>
<class name="enemy"><property name="pace" type="float" default="0.0"/><property name="loot" type="list" of="drop"/></class>
</classes>`)
	if failures, _ := checkEnemies(t, path, ""); !strings.Contains(failures, `in record "drop", default of "chance"`) {
		t.Errorf("failures: %q", failures)
	}
	checkEnemies(t, path, "1")
	if !strings.Contains(now(), `<!-- odds --><property name="chance" type="float" default="1"/>`) || !strings.Contains(now(), "left behind") {
		t.Errorf("the file is\n%s", now())
	}
}

func TestAnOldTemplateKeyAndAnUnboundFieldAreLoggedOnce(t *testing.T) {
	var r recorder
	leveltest.CheckLevels(&r, fstest.MapFS{
		"templates.xml": {Data: []byte(`<templates><template name="bat" speed="3" loot.0.item="wing"/></templates>`)},
		"a.xml":         {Data: []byte(`<level><enemy template="bat"/></level>`)},
		"b.xml":         {Data: []byte(`<level/>`)},
	}, level.Options{Registry: enemies(), Strict: true})
	logged := strings.Join(r.logged, "\n")
	for _, want := range []string{`no class has the key "speed" of template "bat"`, "field Phase of"} {
		if strings.Count(logged, want) != 1 {
			t.Errorf("want %q once in\n%s", want, logged)
		}
	}
	if len(r.failures) > 0 || len(r.logged) != 2 {
		t.Errorf("failures: %q; logged: %q", r.failures, r.logged)
	}
}
