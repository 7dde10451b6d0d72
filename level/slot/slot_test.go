package slot_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/slot"
	_ "github.com/propbag/propbag/level/tiled"
)

type hero struct {
	bag.Bag
	X     float64
	Max   int `prop:",default=10"`
	HP    int `prop:"hp"`
	Items []string
}

func newHero() *hero {
	h := new(hero)
	bag.Declare(h, "hero", h)
	return h
}

func (h *hero) LoadProperties() {
	if h.Changed("max") && bag.Why(h) != bag.ByRestore {
		h.HP = h.Max
	}
}

func tiledMap(objects string) string {
	return `<map version="1.10" orientation="orthogonal" width="4" height="4" tilewidth="16" tileheight="16" nextlayerid="2" nextobjectid="9">
 <objectgroup id="1" name="things">` + objects + `</objectgroup>
</map>`
}

const (
	first  = "maps/first.tmx"
	second = "maps/second.tmx"
	player = `<object id="1" name="hero" type="hero" x="8" y="16"><properties><property name="template" value="brave"/></properties><point/></object>`
	key    = `<object id="2" name="key" x="1" y="1"/>`
)

// assets is a game's files, and counts the loads of levels.
type assets struct {
	files fstest.MapFS
	loads int
}

func newAssets() *assets {
	a := &assets{files: fstest.MapFS{}}
	a.put(first, tiledMap(player+key))
	a.put(second, tiledMap(`<object id="1" name="chest" x="2" y="2"/>`))
	a.put("third.xml", `<level name="third"><door name="gate"/></level>`)
	a.put("templates.xml", `<templates><template name="brave"><properties max="20"/></template></templates>`)
	return a
}

func (a *assets) put(name, text string) { a.files[name] = &fstest.MapFile{Data: []byte(text)} }

func (a *assets) slot() *slot.Slot {
	options := level.Options{Logger: zap.NewNop(), Registry: new(level.Registry)}
	level.RegisterIn(options.Registry, newHero)
	return slot.New(func(name string) (*level.Level, error) {
		a.loads++
		return level.Load(a.files, name, options)
	})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got:\n%v\nwant:\n%v", got, want)
	}
}

func fails(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got error %v, want one with %q", err, part)
	}
}

func enter(t testing.TB, s *slot.Slot, name string, travellers ...level.Object) *level.Level {
	t.Helper()
	lvl, err := s.Enter(name, travellers...)
	check(t, err)
	return lvl
}

func find[T level.Object](t testing.TB, lvl *level.Level, at string) T {
	t.Helper()
	o, err := lvl.Find(at)
	check(t, err)
	typed, ok := o.(T)
	if !ok {
		t.Fatalf("%s is not a %T", at, typed)
	}
	return typed
}

func has(lvl *level.Level, at string) bool {
	_, err := lvl.Find(at)
	return err == nil
}

func save(t testing.TB, s *slot.Slot) string {
	t.Helper()
	var text strings.Builder
	check(t, s.Save(&text))
	return text.String()
}

func load(t testing.TB, s *slot.Slot, text string) *level.Level {
	t.Helper()
	lvl, err := s.Load(strings.NewReader(text))
	check(t, err)
	return lvl
}

// play picks up the key, is hurt, and goes to the second map.
func play(t testing.TB, s *slot.Slot) *hero {
	t.Helper()
	lvl := enter(t, s, first)
	h := find[*hero](t, lvl, "hero")
	check(t, lvl.Remove(find[level.Object](t, lvl, "key")))
	h.Items, h.HP = append(h.Items, "key"), 5
	equal(t, find[*hero](t, enter(t, s, second, h), "hero"), h)
	return h
}

// checkPlayed takes a slot in which that game has just been loaded.
func checkPlayed(t *testing.T, s *slot.Slot) *hero {
	t.Helper()
	name, lvl := s.Current()
	equal(t, name, second)
	h := find[*hero](t, lvl, "hero")
	equal(t, strings.Join(h.Items, " "), "key")
	equal(t, h.HP, 5)
	equal(t, h.X, 8)
	equal(t, h.String("y"), "16")
	equal(t, h.String("point"), "true")

	lvl = enter(t, s, first, h)
	equal(t, find[*hero](t, lvl, "hero"), h)
	equal(t, has(lvl, "key"), false)
	equal(t, len(s.Skipped()), 0)
	return h
}

func TestAGameSurvivesAPatchOfAMapAndATemplate(t *testing.T) {
	a, file := newAssets(), filepath.Join(t.TempDir(), "saves", "1.xml")
	s := a.slot()
	play(t, s)
	check(t, s.SaveTo(file))

	a.put(first, tiledMap(`<object id="3" name="potion" x="1" y="1"/>`+strings.Replace(key, `x="1"`, `x="40"`, 1)+player))
	a.put("templates.xml", `<templates><template name="brave"><properties max="25"/></template></templates>`)
	later := a.slot()
	_, err := later.LoadFrom(file)
	check(t, err)
	h := checkPlayed(t, later)
	equal(t, h.Max, 25)
	equal(t, has(level.Of(h), "potion"), true)
}

func TestAnEditOfAMapThatATravellerIsInChangesOneValue(t *testing.T) {
	a := newAssets()
	lvl := level.Of(play(t, a.slot()))
	check(t, lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.Set(find[level.Object](t, lvl, "chest"), "x", 3) }))
	var text strings.Builder
	_, err := lvl.Blueprint().WriteTo(&text)
	check(t, err)
	equal(t, text.String(), strings.Replace(string(a.files[second].Data), `x="2"`, `x="3"`, 1))
}

func TestATravellerLeavesItsMapsIDBehind(t *testing.T) {
	_, err := bag.Lookup(play(t, newAssets().slot()), "id")
	equal(t, errors.Is(err, bag.ErrUnknown), true)
}

func TestASpawnedObjectKeepsItsFormatsAttributes(t *testing.T) {
	s := newAssets().slot()
	_, err := level.SpawnAs[*hero](enter(t, s, second), nil, "hero", level.Props{"name": "twin", "y": 2.5})
	check(t, err)
	equal(t, find[*hero](t, load(t, s, save(t, s)), "twin").Float("y"), 2.5)
}

func TestATypedSpawnOfABoundAttributeWarnsOfNothing(t *testing.T) {
	core, logged := observer.New(zap.WarnLevel)
	options := level.Options{Logger: zap.New(core), Registry: new(level.Registry)}
	level.RegisterIn(options.Registry, newHero)
	lvl, err := level.Load(newAssets().files, second, options)
	check(t, err)
	logged.TakeAll()
	h, err := level.SpawnAs[*hero](lvl, nil, "hero", level.Props{"x": 1.5})
	check(t, err)
	equal(t, h.X, 1.5)
	equal(t, logged.Len(), 0)
}

func TestALevelThatIsNotLoadedIsCarriedAlong(t *testing.T) {
	a := newAssets()
	s := a.slot()
	check(t, enter(t, s, "third.xml").Set("gate.note", " two\r\n\t<lines> & \"é\" "))
	play(t, s)
	text := save(t, s)
	check(t, s.Unload("./third.xml"))
	equal(t, save(t, s), text)
	fails(t, s.Unload(second), "the game is in it")

	delete(a.files, first)
	a.loads = 0
	later := a.slot()
	load(t, later, text)
	equal(t, save(t, later), text)
	equal(t, a.loads, 1)
	equal(t, find[level.Object](t, enter(t, later, "third.xml"), "gate").Properties().String("note"), " two\r\n\t<lines> & \"é\" ")
}

func TestALoadReplacesTheGameInProgress(t *testing.T) {
	s := newAssets().slot()
	h := play(t, s)
	text, was := save(t, s), level.Of(h)
	third := enter(t, s, "third.xml", h)
	check(t, third.Remove(find[level.Object](t, third, "gate")))
	check(t, s.Unload(first))

	equal(t, load(t, s, text), was)
	equal(t, has(third, "hero"), false)
	equal(t, has(third, "gate"), true)
	checkPlayed(t, s)
}

func TestWhatAPatchHasTakenIsReportedWithItsPlace(t *testing.T) {
	a := newAssets()
	s := a.slot()
	check(t, enter(t, s, "third.xml").Set("gate.open", true))
	play(t, s)
	a.put("third.xml", `<level name="renamed"/>`)
	later, text := a.slot(), save(t, s)
	load(t, later, text)
	enter(t, later, "third.xml")
	equal(t, len(later.Skipped()), 1)
	equal(t, strings.Contains(strings.Split(text, "\n")[later.Skipped()[0].Pos.Line-1], `name="gate"`), true)
}

func TestADamagedSlotChangesNothing(t *testing.T) {
	s := newAssets().slot()
	h := play(t, s)
	text := save(t, s)
	h.HP = 1
	before := save(t, s)
	for _, c := range []struct{ old, new, want string }{
		{`<slot version="1"`, `<slot version="2"`, "from a newer program"},
		{`<slot version="1"`, `<slot`, "its version"},
		{`<savegame version="2"`, `<savegame version="3"`, "from a newer program"},
		{`removed="true"`, `removed="maybe"`, "damaged"},
		{`current="maps/second.tmx"`, `current="x"`, "lacks its current level"},
		{`current="maps/second.tmx"`, ``, "lacks its current level"},
		{`name="maps/first.tmx"`, `name="maps/second.tmx"`, "twice"},
		{`name="maps/first.tmx"`, ``, "no name for a level"},
		{`</slot>`, `<extra/></slot>`, `an element "extra"`},
		{`</slot>`, `<level name="x"/></slot>`, "0 save games"},
		{"maps/second.tmx", "maps/gone.tmx", `level "maps/gone.tmx"`},
		{"slot", "savegame", "this is no save slot"},
	} {
		_, err := s.Load(strings.NewReader(strings.ReplaceAll(text, c.old, c.new)))
		fails(t, err, c.want)
	}
	for end := range len(strings.TrimSpace(text)) {
		_, err := s.Load(strings.NewReader(text[:end]))
		fails(t, err, "save slot")
	}
	_, err := s.LoadFrom(filepath.Join(t.TempDir(), "none.xml"))
	equal(t, errors.Is(err, fs.ErrNotExist), true)
	fails(t, level.Of(h).Blueprint().Edit("", func(*level.Edit) error {
		_, err := s.Load(strings.NewReader(text))
		return err
	}), "an edit is under way")
	equal(t, save(t, s), before)
	equal(t, level.Of(h) != nil, true)
}

func TestAFailedEnterLeavesTheGameWhereItWas(t *testing.T) {
	s := newAssets().slot()
	h := play(t, s)
	for _, name := range []string{"", "gone.xml", "a\x00"} {
		_, err := s.Enter(name, h)
		fails(t, err, "level")
	}
	_, err := s.Enter(first, h, nil)
	fails(t, err, "nil")
	name, lvl := s.Current()
	equal(t, name, second)
	equal(t, level.Of(h), lvl)
	equal(t, enter(t, s, second, h), lvl)
}

func TestEachNameNeedsALevelOfItsOwn(t *testing.T) {
	only, err := level.New(level.Options{})
	check(t, err)
	var s *slot.Slot
	s = slot.New(func(name string) (*level.Level, error) {
		if name == "itself" {
			return s.Level(name)
		}
		return only, nil
	})
	enter(t, s, "a")
	_, err = s.Level("b")
	fails(t, err, "a level of its own")
	_, err = s.Level("itself")
	fails(t, err, "while it is being loaded")
}

func TestTheStoredSlotOpensHoweverItWasSavedAgain(t *testing.T) {
	data, err := os.ReadFile("testdata/stored/slot-1.xml")
	check(t, err)
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, err = w.Write(data)
	check(t, errors.Join(err, w.Close()))
	wide := []byte{0xFF, 0xFE}
	for _, b := range data {
		wide = append(wide, b, 0)
	}
	for _, text := range []string{string(data), zipped.String(), string(wide), "\uFEFF" + strings.ReplaceAll(string(data), "\n", "\r\n")} {
		s := newAssets().slot()
		load(t, s, text)
		load(t, s, save(t, s))
		checkPlayed(t, s)
		third := enter(t, s, "third.xml")
		equal(t, len(third.StreamedOut()), 1)
		equal(t, third.StreamedOut()[0].Properties().String("open"), "true")
	}
}

func FuzzLoad(f *testing.F) {
	data, err := os.ReadFile("testdata/stored/slot-1.xml")
	check(f, err)
	f.Add(string(data))
	f.Fuzz(func(t *testing.T, text string) {
		s := newAssets().slot()
		before := save(t, s)
		if _, err := s.Load(strings.NewReader(text)); err != nil {
			equal(t, save(t, s), before)
			return
		}
		enter(t, s, first)
		load(t, s, save(t, s))
	})
}
