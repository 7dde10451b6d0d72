package ldtk_test

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

func TestAnEditChangesOnlyItsOwnBytes(t *testing.T) {
	const indent = "\n\t\t\t\t\t\t\t\t"
	for name, c := range map[string]struct {
		change change
		// swaps has pairs of old and new text.
		swaps []string
	}{
		"float": {set("captain", "speed", ".25"), []string{`"__value": 1.5`, `"__value": 0.25`, `[1.5]`, `[0.25]`}},
		"first value": {set("recruit", "asleep", "yes"), []string{
			`"__value": false, "__tile": null, "defUid": 13, "realEditorValues": []`,
			`"__value": true, "__tile": null, "defUid": 13, "realEditorValues": [{` + indent + "\t" + `"id": "V_Bool",` + indent + "\t" + `"params": [ true ]` + indent + `}]`,
		}},
		"the default, given": {set("recruit", "speed", "0"), []string{`12, "realEditorValues": []`, `12, "realEditorValues": [{ "id": "V_Float", "params": [0] }]`}},
		"unset":              {unset("captain", "bounty"), []string{`"__value": 50`, `"__value": null`, `[{ "id": "V_Int", "params": [50] }]`, `[]`}},
		"null":               {set("captain", "bounty", ""), []string{`"__value": 50`, `"__value": null`, `[{ "id": "V_Int", "params": [50] }]`, `[]`}},
		"position":           {set("hatch", "x", "0"), []string{`[16,0]`, `[0,0]`, `"__grid": [1,0]`, `"__grid": [0,0]`, `"__worldX": 80`, `"__worldX": 64`}},
		"toc":                {set("captain", "life", "8"), []string{`"life": 7`, `"life": 8`, `"__value": 7`, `"__value": 8`, `[7]`, `[8]`}},
		"colour": {set("captain", "tint", "0 1 0"), []string{
			`"__smartColor": "#0080FF"`, `"__smartColor": "#00FF00"`, `"__value": "#0080FF"`, `"__value": "#00FF00"`, `[33023]`, `[65280]`,
		}},
		"enum with a tile": {set("captain", "weapon", "bow"), []string{
			`"__tile": { "tilesetUid": 1, "x": 16`, `"__tile": { "tilesetUid": 1, "x": 32`,
			`"Axe", "__tile": { "tilesetUid": 1, "x": 16`, `"Bow", "__tile": { "tilesetUid": 1, "x": 32`, `["Axe"]`, `["Bow"]`,
		}},
		"one point": {set("captain", "patrol", "0 1, 2 1"), []string{`"cx": 3`, `"cx": 2`, `"3,1"`, `"2,1"`}},
		"level's colour": {set("Hall", "sky", "#FF0000"), []string{
			`#737373`, `#FF7373`, `"Color", "__value": null`, `"Color", "__value": "#FF0000"`,
			`42, "realEditorValues": []`, `42, "realEditorValues": [{ "id": "V_Int", "params": [16711680] }]`,
		}},
		"layer": {set("Hall/Things", "visible", "no"), []string{`"visible": true`, `"visible": false`}},
	} {
		t.Run(name, func(t *testing.T) {
			want := samples()
			for swap := range slices.Chunk(c.swaps, 2) {
				want = want.with(keep, swap[0], swap[1])
			}
			lvl := samples().load(t, keep)
			c.change.apply(t, lvl)
			wantSameText(t, samples().saved(t, lvl)[keep], want[keep])
		})
	}
}

func wantSameText(t *testing.T, got, want string) {
	t.Helper()
	for i := range len(want) + 1 {
		if got != want && (i == len(want) || !strings.HasPrefix(got, want[:i+1])) {
			from := max(i-40, 0)
			t.Fatalf("the text has\n%.160s\nwant\n%.160s", got[from:], want[from:])
		}
	}
}

func all(changes ...change) change {
	return func(e *level.Edit, lvl *level.Level) error {
		var errs []error
		for _, c := range changes {
			errs = append(errs, c(e, lvl))
		}
		return errors.Join(errs...)
	}
}

var everyKindOfEdit = map[string]change{
	"text":            set("recruit", "custom.name", "\"Bo\" \\ é\nsecond line"),
	"tile":            set("recruit", "badge", "16 16 32 16"),
	"reference":       set("recruit", "post", "gate"),
	"longer list":     set("lever", "opens", "hatch captain gate"),
	"empty list":      unset("lever", "opens"),
	"size":            set("captain", "width", "40"),
	"level's field":   set("Cellar", "music", "drip.ogg"),
	"spawn":           spawn("Attic/Things", "Guard", level.Values{"x": "16", "y": "16", "weapon": "Bow", "post": "hatch"}),
	"spawn beside":    spawn("Hall/Things", "Lever", nil),
	"duplicate":       duplicate("captain"),
	"remove":          remove("captain"),
	"remove all":      all(remove("captain"), remove("recruit"), remove("gate"), remove("lever")),
	"reorder":         move("captain", "Hall/Things"),
	"move":            move("captain", "Attic/Things"),
	"move a target":   move("hatch", "Attic/Things"),
	"move and change": all(move("gate", "Cellar/Things"), set("gate", "y", "16"), duplicate("gate")),
}

func TestEachEditReadsBackAndIsUndone(t *testing.T) {
	crlf := samples()
	crlf[keep] = strings.NewReplacer("\n", "\r\n", "\t", "  ").Replace(crlf[keep])
	for shape, c := range map[string]struct {
		files files
		name  string
	}{"one file": {samples(), keep}, "split": {samples(), split}, "minified worlds": {twoWorlds(), keep}, "crlf": {crlf, keep}} {
		for name, edit := range everyKindOfEdit {
			t.Run(shape+"/"+name, func(t *testing.T) {
				lvl := c.files.load(t, c.name)
				edit.apply(t, lvl)
				after := c.files.saved(t, lvl)
				again, p := after.load(t, c.name), readPlain(after, c.name)
				wantSound(t, again)
				wantSameObjects(t, again, lvl)
				p.wantAsRead(t, lvl)
				p.wantInStep(t)
				for _, sign := range []string{"\n", "\t"} {
					has := func(f files) bool { return strings.Contains(strings.ReplaceAll(f[keep], "\r\n", ""), sign) }
					if has(after) != has(c.files) {
						t.Errorf("the edit has brought %q into the file", sign)
					}
				}
				lvl.Blueprint().Undo()
				if !maps.Equal(c.files.saved(t, lvl), c.files) {
					t.Error("an undo doesn't restore the files")
				}
			})
		}
	}
}

func TestADuplicateIsItsOriginalButForTheIID(t *testing.T) {
	lvl := samples().load(t, keep)
	duplicate("captain").apply(t, lvl)
	p := readPlain(samples().saved(t, lvl), keep)
	original, copied := p.entities[0], p.entities[1]
	if len(copied.IID) != 36 {
		t.Errorf("the copy has the iid %q, want a UUID", copied.IID)
	}
	wantSameText(t, strings.Replace(copied.raw, copied.IID, original.IID, 1), original.raw)
}

func TestRemovingWhatWasSavedRestoresTheBytes(t *testing.T) {
	for _, layer := range []string{"Hall/Things", "Cellar/Things", "Attic/Things"} {
		lvl := samples().load(t, keep)
		spawn(layer, "Guard", nil).apply(t, lvl)
		after := samples().saved(t, lvl)
		again := after.load(t, keep)
		entities := slices.Collect(again.Children(must(again.Find(layer))))
		remove(again.Path(entities[len(entities)-1])).apply(t, again)
		wantSameText(t, after.saved(t, again)[keep], samples()[keep])
	}
}

func TestAMissingFieldInstanceIsAdded(t *testing.T) {
	const sky = `{ "__identifier": "sky", "__type": "Color", "__value": null, "__tile": null, "defUid": 42, "realEditorValues": [] }`
	whole, lacking := samples(), samples().with(keep, ",\n\t\t\t\t"+sky, "")
	texts := make([]string, 0, 2)
	for _, f := range []files{whole, lacking} {
		lvl := f.load(t, keep)
		set("Hall", "sky", "#102030").apply(t, lvl)
		texts = append(texts, f.saved(t, lvl)[keep])
	}
	wantSameText(t, texts[1], texts[0])
}

func TestAnEditMendsAFieldWhoseDefinitionWasMadeAgain(t *testing.T) {
	f := samples().with(keep, `"defUid": 12`, `"defUid": 99`)
	lvl := f.load(t, keep)
	set("captain", "speed", "2.5").apply(t, lvl)
	wantSameText(t, f.saved(t, lvl)[keep], strings.ReplaceAll(strings.Replace(samples()[keep], "[1.5]", "[2.5]", 1), ": 1.5,", ": 2.5,"))
}

func TestWhatLDtkCannotHoldIsRefusedAtOnce(t *testing.T) {
	for _, c := range []struct {
		change change
		want   string
	}{
		{set("captain", "lief", "2"), `Guard.lief: the project defines no such field; did you mean "life"?`},
		{set("captain", "name", "boss"), "has no name but its iid"},
		{set("captain", "iid", "boss"), "read-only"},
		{set("captain", "x", "1.5"), "1.5"},
		{set("captain", "x", "3000000000"), "3000000000"},
		{set("captain", "speed", "inf"), "JSON has no number"},
		{set("captain", "life", ""), `""`},
		{set("captain", "bounty", "4"), "beyond the field's limit of 5"},
		{set("captain", "bounty", "lots"), `"lots"`},
		{set("captain", "tint", "#ff000080"), "has no alpha"},
		{set("captain", "badge", "1 2"), "is not 4 whole numbers"},
		{set("captain", "patrol", `"4 0"`), "outside the layer's 4 by 2 cells"},
		{set("captain", "patrol", "0 0, 0 0, 0 0, 0 0"), "at most 3 items"},
		{set("captain", "post", "nobody"), "not the iid of an entity"},
		{set("captain", "post", "Hall"), "not the iid of an entity"},
		{set("captain", "post", "lever"), `allows no reference to a "Lever"`},
		{set("lever", "opens", "Hall/Things/Door[2]"), "not the iid of an entity"},
		{set("Hall", "name", "Lobby"), "only in LDtk"},
		{set("Hall", "width", "16"), "read-only"},
		{move("captain", "Cellar/Things"), "outside the layer's 2 by 2 cells"},
		{move("captain", "Hall/Ground"), "belongs in a layer of entities"},
		{move("captain", "Hall"), "belongs in a layer of entities"},
		{move("captain", "gate"), "has no children"},
		{move("Hall/Things", "Hall"), "only in LDtk"},
		{remove("Attic"), "only in LDtk"},
		{duplicate("Attic"), "only in LDtk"},
		{spawn("Hall/Things", "Guards", nil), `defines no entity "Guards"; did you mean "Guard"?`},
		{spawn("Hall/Things", "Guard", level.Values{"name": "boss"}), "has no name but its iid"},
		{spawn("gate", "Guard", nil), "belongs in a layer of entities"},
	} {
		lvl := samples().load(t, keep)
		wantError(t, c.change.try(lvl), c.want)
		if lvl.Blueprint().Unsaved() {
			t.Errorf("the edit that is refused with %q leaves a change", c.want)
		}
	}
	f := samples()
	f["templates.xml"] = `<templates><template name="tough" life="9"/></templates>`
	wantError(t, set("recruit", "template", "tough").try(f.load(t, keep)), "no place for a template")
}

func TestAReferenceMayBeAnAddressOrANewEntity(t *testing.T) {
	lvl := samples().load(t, keep)
	set("captain", "post", "/project/level[1]/layer[1]/Door[1]").apply(t, lvl)
	change(func(e *level.Edit, lvl *level.Level) error {
		return e.Set(must(lvl.Find("recruit")), "post", must(e.Spawn(must(lvl.Find("Attic/Things")), "Door", nil)))
	}).apply(t, lvl)
	after := samples().saved(t, lvl)
	readPlain(after, keep).wantInStep(t)
	wantValues(t, after.load(t, keep), map[string]string{"captain.post": "gate", "recruit.post": must(lvl.Get("Attic/Things/Door[1].iid"))})
}

func TestAReferenceToARemovedEntityDangles(t *testing.T) {
	lvl := samples().load(t, keep)
	remove("hatch").apply(t, lvl)
	problems := samples().saved(t, lvl).load(t, keep).Check()
	if len(problems) != 2 || !strings.Contains(problems[0].Message, `"hatch"`) || !strings.Contains(problems[1].Message, `"hatch"`) {
		t.Errorf("the problems are %v, want one for each reference", problems)
	}
}

func TestWhatPlaySpawnsIsWrittenWithASteadyIID(t *testing.T) {
	lvl := samples().load(t, keep)
	door := must(lvl.Spawn(must(lvl.Find("Attic/Things")), "Door", level.Values{"x": "8"}))
	must(0, must(lvl.Find("recruit")).Properties().Set("post", door))
	after := written(lvl)
	wantSameText(t, written(lvl)[keep], after[keep])
	readPlain(after, keep).wantInStep(t)
	again := after.load(t, keep)
	if got := again.Path(level.Ref(must(again.Find("recruit")), "post")); got != "/project/level[3]/layer[1]/Door[1]" {
		t.Errorf("the reference leads to %q, want the new door", got)
	}

	must(0, again.Set("captain.bounty", "lots"))
	_, err := again.WriteTo(io.Discard)
	wantError(t, err, "Guard.bounty")
}

func TestALevelThatIsLoadedAloneIsEditedInItsProject(t *testing.T) {
	for name, options := range map[string]level.Options{keep: only("Hall"), split: only("Hall"), hall: quiet()} {
		f, project := samples(), strings.Replace(name, hall, split, 1)
		whole := f.load(t, project)
		spawn("Attic/Things", "Guard", nil).apply(t, whole)
		f = f.saved(t, whole)

		lvl := must(f.tryLoad(name, options))
		all(duplicate("captain"), set("captain", "post", ""), remove("recruit"), set("/level", "music", "new.ogg")).apply(t, lvl)
		after := f.saved(t, lvl)
		readPlain(after, project).wantInStep(t)
		wantValues(t, after.load(t, project), map[string]string{
			"captain.post": "", "Hall/Things/Guard[2].post": "hatch", "Hall.music": "new.ogg", "Attic/Things/Guard[1].life": "3",
		})
		if !strings.Contains(after[project], "new.ogg") {
			t.Errorf("%s: the project's own copy of the level's field is out of step", name)
		}
	}
}

func TestATileMustLieInItsTileset(t *testing.T) {
	lvl := samples().with(keep, `"relPath": "stones.png",`, `"relPath": "stones.png", "pxWid": 64, "pxHei": 32,`).load(t, keep)
	for tile, want := range map[string]string{
		"9999 0 0 -16": "at least 1", "-16 0 16 16": "at least 0", "49 0 16 16": "64 by 32 pixels", "0 16 16 17": "64 by 32 pixels",
	} {
		wantError(t, set("recruit", "badge", tile).try(lvl), want)
	}
	set("recruit", "badge", "48 16 16 16").apply(t, lvl)
}
