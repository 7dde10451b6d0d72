package ldtk_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/internal/formattest"
	"github.com/propbag/propbag/level"
)

var independentEdits = map[string][2]change{
	"two fields":             {set("captain", "life", "2"), set("captain", "speed", "4")},
	"a tile and a colour":    {set("recruit", "weapon", "Bow"), set("recruit", "tint", "#112233")},
	"a place and a field":    {set("captain", "x", "50"), set("captain", "life", "2")},
	"two entities' places":   {set("captain", "x", "50"), set("recruit", "y", "16")},
	"a move and a place":     {move("recruit", "Attic/Things"), set("recruit", "x", "3")},
	"a move and a reference": {move("gate", "Cellar/Things"), set("recruit", "post", "gate")},
	"a move and a list":      {move("hatch", "Attic/Things"), set("lever", "opens", "hatch")},
	"a move each":            {move("gate", "Cellar/Things"), move("captain", "Attic/Things")},
	"a removal and a field":  {remove("captain"), set("recruit", "life", "9")},
	"removals of all":        {all(remove("captain"), remove("lever")), all(remove("recruit"), remove("gate"))},
	"an order and a field":   {move("captain", "Hall/Things"), set("captain", "life", "1")},
	"a level's fields":       {set("Cellar", "music", "drip.ogg"), set("Cellar", "sky", "#102030")},
	"one change twice":       {set("captain", "life", "2"), all(set("captain", "life", "2"), set("Hall/Ground", "visible", "false"))},
}

// tightToc takes the space out of the toc, where a save keeps the file's layout and a merge has LDtk's.
func tightToc(project string) string {
	before, rest, _ := strings.Cut(project, `"toc"`)
	toc, after, _ := strings.Cut(rest, `"worldLayout"`)
	return before + strings.Join(strings.Fields(toc), "") + after
}

func TestIndependentEditsMergeToTheBytesOfBoth(t *testing.T) {
	crlf := files{keep: strings.ReplaceAll(samples()[keep], "\n", "\r\n")}
	for shape, base := range map[string]files{"one file": samples(), "minified worlds": twoWorlds(), "crlf": crlf} {
		for name, edits := range independentEdits {
			t.Run(shape+"/"+name, func(t *testing.T) {
				a, b := base.edited(t, keep, edits[0]), base.edited(t, keep, edits[1])
				want := base.edited(t, keep, all(edits[:]...))[keep]
				wantText(t, tightToc(base.mergedWith(t, a, b)[keep]), tightToc(want))
				wantText(t, tightToc(base.mergedWith(t, b, a)[keep]), tightToc(want))
			})
		}
	}
}

func TestASplitProjectMergesFileByFile(t *testing.T) {
	for name, edits := range independentEdits {
		if strings.Contains(name, "a move") { // between two files, which are merged apart
			continue
		}
		t.Run(name, func(t *testing.T) {
			base := samples()
			merged := base.mergedWith(t, base.edited(t, split, edits[0]), base.edited(t, split, edits[1]))
			for file, want := range base.edited(t, split, all(edits[:]...)) {
				wantText(t, merged[file], want)
			}
		})
	}
}

func TestAnyTwoEditsGiveAProjectThatIsInStep(t *testing.T) {
	base, versions := samples(), []string{}
	for _, name := range slices.Sorted(maps.Keys(everyKindOfEdit)) {
		versions = append(versions, base.edited(t, keep, everyKindOfEdit[name])[keep])
	}
	for i, ours := range versions {
		for _, theirs := range versions[:i] {
			m := mergeOf(keep, base[keep], ours, theirs)
			if len(m.Notes) > 0 {
				t.Fatal(m.Notes)
			}
			for _, side := range []level.Side{level.Ours, level.Theirs} {
				readPlain(files{keep: settled(m, side)}, keep).wantInStep(t)
			}
		}
	}
}

func TestBothSidesSpawnIntoAnEmptyLayer(t *testing.T) {
	for _, base := range []files{samples(), twoWorlds()} {
		guard := spawn("Attic/Things", "Guard", nil)
		ours := base.edited(t, keep, guard)
		merged := base.mergedWith(t, ours, base.edited(t, keep, guard))
		p := readPlain(merged, keep)
		p.wantInStep(t)
		want := ours.edited(t, keep, guard)
		wantText(t, tightToc(merged[keep]), tightToc(strings.ReplaceAll(want[keep], readPlain(want, keep).entities[6].IID, p.entities[6].IID)))
	}
}

func TestAConflictIsSettledWithAllThatDerivesFromIt(t *testing.T) {
	for want, edits := range map[string][2]change{
		`entity "captain": life: changed in two ways (base "7", ours "1", theirs "2")`: {set("captain", "life", "1"), set("captain", "life", "2")},
		`entity "captain": px: changed in two ways`:                                    {set("captain", "x", "50"), set("captain", "y", "16")},
		`entity "captain": weapon: changed in two ways`:                                {set("captain", "weapon", "Bow"), unset("captain", "weapon")},
		`entity "recruit": tint: changed in two ways`:                                  {set("recruit", "tint", "#FF0001"), set("recruit", "tint", "#000002")},
		`entity "recruit": life: the object is deleted in ours and changed in theirs`:  {remove("recruit"), set("recruit", "life", "2")},
		`entity "gate": deleted in ours and used in theirs by post of entity`:          {remove("gate"), set("recruit", "post", "gate")},
		`entity "gate": moved to two places`:                                           {move("gate", "Attic/Things"), move("gate", "Cellar/Things")},
	} {
		t.Run(want, func(t *testing.T) {
			base := samples()
			ours, theirs := base.edited(t, keep, edits[0])[keep], base.edited(t, keep, edits[1])[keep]
			m := mergeOf(keep, base[keep], ours, theirs)
			wantConflict(t, m, want)
			wantText(t, settled(m, level.Ours), ours)
			wantText(t, settled(m, level.Theirs), theirs)
		})
	}
}

func TestVersionsOfTheEditorNeverConflict(t *testing.T) {
	stamped := func(n int) string {
		return redone(samples()[keep], func(d doc) {
			d.put(fmt.Sprintf(`"jsonVersion": "1.5.%d", "appBuildId": %[1]d, "__header__": {"appVersion": "1.5.%[1]d"}, "nextUid": 10%[1]d`, n))
		})
	}
	wantText(t, cleanMerge(t, keep, stamped(1), stamped(2), stamped(3)), strings.Replace(stamped(2), `"nextUid":102`, `"nextUid":103`, 1))
}

func TestAProjectWithoutIIDsIsMergedByLines(t *testing.T) {
	base := samples().with(keep, "1.5.3", "0.9.3")
	m := mergeOf(keep, base[keep], base.with(keep, "#40465B", "#000001")[keep], base.with(keep, "Attic", "Loft")[keep])
	wantError(t, m.Notes, "merged by lines, since ours can't be read: it is of LDtk 0.9")
	wantText(t, settled(m, level.Ours), base.with(keep, "#40465B", "#000001").with(keep, "Attic", "Loft")[keep])
}

func TestTwoLevelsInOneFileAreNotMixed(t *testing.T) {
	ours, theirs := samples()[hall], samples()[cellar]
	m := mergeOf(hall, "", ours, theirs)
	wantConflict(t, m, "the two sides have different levels in this file")
	wantText(t, settled(m, level.Ours), ours)
	wantText(t, settled(m, level.Theirs), theirs)
}

func TestBothSidesAddOneProject(t *testing.T) {
	base := redone(samples()[keep])
	theirs := redone(base, putIn("Door", `"width": 32`))
	m := mergeOf(keep, "", base, theirs)
	wantConflict(t, m, `entity definition "Door": width: added in two ways`)
	wantText(t, settled(m, level.Theirs), theirs)
}

func TestAReloadMergesWithAnUnsavedSpawn(t *testing.T) {
	for _, name := range []string{keep, split, hall} {
		t.Run(name, func(t *testing.T) {
			folder := samples().onDisk(t)
			lvl, other := must(level.Open(filepath.Join(folder, name), quiet())), must(level.Open(filepath.Join(folder, name), quiet()))
			things := lvl.Path(lvl.Parent(must(lvl.Find("captain"))))
			var spawned level.Object
			must(0, lvl.Blueprint().Edit("", func(e *level.Edit) (err error) {
				spawned, err = e.Spawn(must(lvl.Find(things)), "Guard", level.Values{"life": "5"})
				return errors.Join(err, e.Set(must(lvl.Find("captain")), "life", "2"))
			}))
			iid := spawned.Properties().String("iid")
			all(set("captain", "speed", "8"), spawn(things, "Guard", level.Values{"life": "6"})).apply(t, other)
			must(0, other.Blueprint().Save())

			must(lvl.Reload())
			if must(lvl.Find(iid)) != spawned || !lvl.Blueprint().Unsaved() {
				t.Error("the reload has lost the spawned object, or that it is unsaved")
			}
			want := map[string]string{"captain.life": "2", "captain.speed": "8", iid + ".life": "5", things + "/Guard[3].life": "6"}
			wantValues(t, lvl, want)
			must(0, lvl.Blueprint().Save())
			wantValues(t, readFiles(folder).load(t, name), want)
			readPlain(readFiles(folder), strings.Replace(name, hall, split, 1)).wantInStep(t)

			lvl.Blueprint().Undo()
			wantValues(t, lvl, map[string]string{"captain.life": "7", "captain.speed": "8", things + "/Guard[3].life": "6"})
		})
	}
}

func TestAReloadNamesTheFieldThatConflicts(t *testing.T) {
	folder := samples().onDisk(t)
	lvl := must(level.Open(filepath.Join(folder, keep), quiet()))
	set("captain", "life", "2").apply(t, lvl)
	must(0, os.WriteFile(filepath.Join(folder, keep), []byte(samples().edited(t, keep, set("captain", "life", "4"))[keep]), 0o644))
	_, err := lvl.Reload()
	if !errors.Is(err, level.ErrUnsaved) {
		t.Errorf("the error is %v, want ErrUnsaved", err)
	}
	wantError(t, err, "life")
	wantValues(t, lvl, map[string]string{"captain.life": "2"})
}

// FuzzMerge replaces a run of bytes on one side. If both sides load, so does the result
// under either answer.
func FuzzMerge(f *testing.F) {
	base := withCells()
	for i, text := range []string{"", "null", "0", "[]", "{}", `""`, "-1", "1e99", "9", "x"} {
		f.Add(uint16(i*1361), uint8(i), text, uint8(i))
	}
	for i, key := range []string{`"pxWid":`, `"__cWid":`, `"uid":`, `"__gridSize":`, `"layerDefUid":`, `"defUid":`, `"intGridCsv":[`} {
		f.Add(uint16(strings.Index(base, key)+len(key)), uint8(0), "9", uint8(i))
	}
	others := []string{
		redone(base, growHall), redone(base, paintHall), redone(base, addDefinitions("A", 50)),
		files{keep: base}.with(keep, `"px":[24,32]`, `"px":[1,2]`)[keep],
		redone(base, slideHall), redone(base, addNovice), redone(base, deleteTarget("gate")), strings.ReplaceAll(base, `"Axe"`, `"Hatchet"`),
	}
	f.Fuzz(func(t *testing.T, at uint16, length uint8, text string, choice uint8) {
		from := int(at) % len(base)
		ours, theirs := base[:from]+text+base[min(from+int(length), len(base)):], others[int(choice/2)%len(others)]
		_, damage := files{keep: ours}.tryLoad(keep, quiet())
		if choice%2 == 1 {
			ours, theirs = theirs, ours
		}
		m := mergeOf(keep, base, ours, theirs)
		for _, side := range []level.Side{level.Unsettled, level.Ours, level.Theirs} {
			for i := range m.Conflicts {
				m.Conflicts[i].Choice = side
			}
			result, err := m.Bytes()
			if damage != nil || side == level.Unsettled || strings.Contains(m.Notes.Error(), "by lines") {
				continue
			}
			if _, loadErr := (files{keep: string(result)}).tryLoad(keep, quiet()); err != nil || loadErr != nil {
				t.Fatalf("the result is not sound: %v, %v", err, loadErr)
			}
		}
	})
}

func FuzzMergeOfMisshapenProject(f *testing.F) {
	base := withCells()
	formattest.FuzzMisshapenMerge(f, keep, base, redone(base, paintHall, growHall, addDefinitions("A", 50), addNovice, deleteTarget("gate")))
}
