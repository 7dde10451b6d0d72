package main

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
)

// editGame serves the sample game's folder until the test ends or stop is called.
func editGame(t *testing.T) (s editSession, stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	s = editStart(ctx, t, ".")
	stop = func() {
		if ctx.Err() == nil {
			cancel()
			<-s.code
		}
	}
	t.Cleanup(func() {
		cancel()
		for range s.lines { // until it has ended
			continue
		}
	})
	return s, stop
}

// in makes one request of a level, whose answer must hold want.
func (s editSession) in(file, verb, request, want string) {
	s.t.Helper()
	response, err := http.Post(s.url+"level/"+url.PathEscape(file)+"/api/"+verb, "application/json", strings.NewReader(request))
	if err != nil {
		s.t.Fatal(err)
	}
	answer, err := io.ReadAll(response.Body)
	if _ = response.Body.Close(); !strings.Contains(string(answer), want) {
		s.t.Fatalf("%s in %s: want %s in %s, %v", verb, file, want, answer, err)
	}
}

var sampleFiles = []string{"classes.xml", "templates.xml", "yard.xml", "cellar.xml", "prefabs/tower.xml"}

func sampleTexts(t *testing.T) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, name := range sampleFiles {
		texts[name] = readFile(t, name)
	}
	return texts
}

func wantTexts(t *testing.T, when string, want map[string]string) {
	t.Helper()
	for name, got := range sampleTexts(t) {
		if got != want[name] {
			t.Errorf("%s %s:\n%s\nwant\n%s", name, when, got, want[name])
		}
	}
}

func TestARenameInThePageWritesWhatTheCommandDoes(t *testing.T) {
	for request, args := range map[string][]string{
		`{"of":"class","old":"crate","new":"box"}`:                        {"class", "crate", "box"},
		`{"of":"class","old":"sign","new":"poster"}`:                      {"class", "sign", "poster"},
		`{"of":"template","old":"steel","new":"iron"}`:                    {"template", "steel", "iron"},
		`{"of":"property","class":"body","old":"density","new":"weight"}`: {"property", "body.density", "weight"},
	} {
		t.Run(args[1], func(t *testing.T) {
			sampleGame(t)
			before := sampleTexts(t)
			s, _ := editGame(t)
			s.in("yard.xml", "remove", `{"object":"right/flag"}`, `"undo":1`)
			s.in("yard.xml", "rename", request, `"undo":2`)
			s.in("yard.xml", "problems", "", `"problems":[]`)
			s.in("yard.xml", "undo", "", `"edit":"rename `)
			s.in("yard.xml", "undo", "", `"unsaved":false`)
			s.in("yard.xml", "rename", request, `"undo":1`)
			wantTexts(t, "before a save", before)
			s.in("yard.xml", "saveall", "", `"wrote":true`)
			after := sampleTexts(t)
			s.in("cellar.xml", "problems", "", `"problems":[]`)
			s.in("yard.xml", "undo", "", `"unsaved":true`)
			s.in("cellar.xml", "saveall", "", `"wrote":true`)
			wantTexts(t, "after undo and a save", before)
			if code := run(t.Context(), []string{"rename", args[0], args[1], args[2], "."}, strings.NewReader(""), io.Discard, io.Discard); code != 0 {
				t.Fatalf("levelio rename ended with %d", code)
			}
			wantTexts(t, "by the command", after)
		})
	}
}

func TestARenameTakesInEveryLevelsUnsavedEdits(t *testing.T) {
	sampleGame(t)
	s, stop := editGame(t)
	s.in("yard.xml", "addProperty", `{"class":"crate","name":"loot","kind":"int"}`, `"undo":1`)
	s.in("cellar.xml", "spawn", `{"class":"crate","values":{"name":"chest","loot":7}}`, `"name":"chest"`)
	s.in("yard.xml", "rename", `{"of":"property","class":"crate","old":"loot","new":"gold"}`, `"files":["classes.xml","cellar.xml"]`)
	s.in("cellar.xml", "get", `{"object":"chest","property":"gold"}`, `"value":"7"`)
	s.in("cellar.xml", "set", `{"object":"chest","property":"gold","value":8}`, `"undo":2`)
	s.in("yard.xml", "undo", "", `"edit":"rename property loot to gold"`)
	s.in("cellar.xml", "get", `{"object":"chest","property":"loot"}`, `"value":"8"`)
	s.in("yard.xml", "redo", "", `"unsaved":true`)
	stop()
	s, _ = editGame(t)
	s.in("yard.xml", "saveall", "", `"wrote":true`)
	if cellar := readFile(t, "cellar.xml"); strings.Count(cellar, "chest") != 1 || !strings.Contains(cellar, `gold="8"`) {
		t.Errorf("cellar.xml:\n%s", cellar)
	}
	if classes := readFile(t, "classes.xml"); strings.Count(classes, "gold") != 1 || strings.Contains(classes, "loot") {
		t.Errorf("classes.xml:\n%s", classes)
	}
}

func TestOpenLevelsSeeEachOthersDefinitions(t *testing.T) {
	sampleGame(t)
	before := sampleTexts(t)
	s, _ := editGame(t)
	s.in("cellar.xml", "status", "", `"unsaved":false`)
	s.in("yard.xml", "setTemplate", `{"template":"steel","property":"density","value":8}`, `"undo":1`)
	s.in("cellar.xml", "get", `{"object":"safe","property":"density"}`, `"value":"8"`)
	s.in("cellar.xml", "setTemplate", `{"template":"steel","property":"density","value":9}`, `"undo":1`)
	s.in("yard.xml", "get", `{"object":"gate","property":"density"}`, `"value":"9"`)
	s.in("yard.xml", "saveall", "", `"wrote":true`)
	before["templates.xml"] = strings.Replace(before["templates.xml"], `"7.8"`, `"9"`, 1)
	wantTexts(t, "after a save", before)
	s.in("yard.xml", "addClass", `{"name":"barrel"}`, `"unsaved":true`)
	s.in("cellar.xml", "schema", "", `"barrel"`)
	s.in("yard.xml", "undo", "", `"unsaved":false`)
	s.in("cellar.xml", "status", "", `"unsaved":false`)
}

func TestARenameReachesFilesThatAreNotSavedYet(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("levels", 0o755); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"levels/a.xml", "b.xml"} {
		if err := os.WriteFile(name, []byte(`<level><orc hp="5"/></level>`), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	s, _ := editGame(t)
	s.in("levels/a.xml", "addClass", `{"name":"orc"}`, `"undo":1`)
	s.in("b.xml", "rename", `{"of":"class","old":"orc","new":"ogre"}`, `"undo":1`)
	s.in("b.xml", "rename", `{"of":"class","old":"ogr","new":"troll"}`, `did you mean \"ogre\"`)
	s.in("b.xml", "saveall", "", `"wrote":true`)
	for _, name := range []string{"classes.xml", "levels/a.xml", "b.xml"} {
		if text := readFile(t, name); strings.Count(text, "ogre") != 1 || strings.Contains(text, "orc") {
			t.Errorf("%s:\n%s", name, text)
		}
	}
}

func TestDiscardInOneLevelDropsARenameInAll(t *testing.T) {
	sampleGame(t)
	s, _ := editGame(t)
	s.in("yard.xml", "rename", `{"of":"class","old":"crate","new":"box"}`, `"undo":1`)
	s.in("cellar.xml", "find", `{"address":"safe"}`, `"class":"box"`)
	s.in("cellar.xml", "revert", "", `"unsaved":false`)
	s.in("yard.xml", "find", `{"address":"crate1"}`, `"class":"crate"`)
	s.in("yard.xml", "saveall", "", `"wrote":false`)
}

func TestARenameSeesAnUnsavedTiledMap(t *testing.T) {
	sampleGame(t)
	const tmx = `<map nextobjectid="2"><objectgroup name="things"><object id="1" name="a" type="door" x="1" y="2"/></objectgroup></map>`
	if err := os.WriteFile("cave.tmx", []byte(tmx), 0o644); err != nil {
		t.Fatal(err)
	}
	s, _ := editGame(t)
	s.in("cave.tmx", "setClass", `{"object":"a","class":"crate"}`, `"undo":1`)
	s.in("yard.xml", "rename", `{"of":"class","old":"crate","new":"box"}`, `"cave.tmx"`)
	s.in("yard.xml", "saveall", "", `"wrote":true`)
	if got := readFile(t, "cave.tmx"); got != strings.Replace(tmx, "door", "box", 1) {
		t.Errorf("cave.tmx:\n%s", got)
	}
}
