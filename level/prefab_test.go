package level_test

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/testlink"
	"github.com/propbag/propbag/level"
)

const twoTowers = `<level>
	<instance name="left" file="tower.xml"/>
	<instance name="right" file="tower.xml"/>
</level>
`

func TestChangesInsideAnInstanceSaveAsDirectives(t *testing.T) {
	lvl := game(twoTowers).load(t, typed())
	must(t, errors.Join(
		lvl.Set("left/base.density", 3), lvl.Unset("left/base.friction"), lvl.Set("left/top/crate[2].pos", "1 2 3"),
		lvl.Remove(find(t, lvl, "right/top")),
	))
	spawn(t, lvl, find(t, lvl, "right/base"), "crate", nil)
	want := `<level>
	<instance name="left" file="tower.xml">
		<override target="base" unset="friction">
			<properties density="3"/>
		</override>
		<override target="top/crate[2]" like="/ group:top ^^ / crate ~89ra9.9jc1c..1.2">
			<properties pos="1 2 3"/>
		</override>
	</instance>
	<instance name="right" file="tower.xml">
		<override target="base">
			<crate/>
		</override>
		<remove target="top"/>
	</instance>
</level>
`
	equal(t, saved(t, lvl), want)
	equal(t, get(t, lvl, "left/base.friction")+get(t, lvl, "right/base.friction"), "0.50.7")
	equal(t, dump(game(want).load(t, typed())), dump(lvl))
}

func TestTakingBackTheOnlyOverrideRestoresTheFile(t *testing.T) {
	lvl := game(twoTowers).load(t, typed())
	must(t, lvl.Set("left/base.density", 3))
	lvl = game(saved(t, lvl)).load(t, typed())
	must(t, lvl.Unset("left/base.density"))
	equal(t, get(t, lvl, "left/base.density"), "2")
	equal(t, saved(t, lvl), twoTowers)
}

func TestNestedPrefabsLayerTheirOverrides(t *testing.T) {
	g := game(`<level><instance file="parts\Keep.xml"><override target="base"><properties density="4"/></override></instance></level>`)
	g["parts/keep.xml"] = `<p><instance file="MOD/tower.xml"><override target="base"><properties density="3"/></override><remove target="top"/></instance></p>`
	options := typed()
	options.Mounts = map[string]string{"MOD": "."}
	lvl := g.load(t, options)
	origins, err := bag.Explain(find(t, lvl, "base"), "density")
	must(t, err)
	equal(t, fmt.Sprint(origins[1:]), "[{prefab tower.xml 2 false false tower.xml:2:21} {prefab parts/keep.xml 3 false false parts/keep.xml:1:71} {override  4 false true a.xml:1:76}]")
	equal(t, strings.Count(dump(lvl), "\n"), 3)
}

type countingFS struct {
	fs.FS
	opened map[string]int
}

func (c countingFS) Open(name string) (fs.File, error) {
	c.opened[name]++
	return c.FS.Open(name)
}

func (c countingFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(c.FS, name) }

func TestAPrefabIsReadOnceAndCanBeSpawned(t *testing.T) {
	fsys := countingFS{game(twoTowers).fs(), map[string]int{}}
	lvl, err := level.Load(fsys, "a.xml", typed())
	must(t, err)
	spawn(t, lvl, nil, "instance", level.Values{"name": "third", "file": "./tower.xml"})
	equal(t, fsys.opened["tower.xml"], 1)
	equal(t, findAs[*crate](t, lvl, "third/lamp").target, find(t, lvl, "third/base"))
	_, err = lvl.Spawn(nil, "instance", level.Values{"file": "towr.xml"})
	fails(t, err, `prefab "towr.xml" is missing`)
	_, err = lvl.Spawn(nil, "instance", level.Values{"file": "a.xml"})
	fails(t, err, "itself")
}

func TestMissingPrefabOrTargetWarnsAndIsKept(t *testing.T) {
	const text = `<level>
<instance file="MOD/gone.xml"><override target="x"><properties a="1"/></override></instance>
<instance file="tower.xml"><remove target="lmap"/></instance>
<instance file="../secret.xml"/><instance file="/etc/hosts"/>
</level>`
	lvl := game(text).load(t, typed())
	equal(t, messages(lvl.Diagnostics()), `a.xml:2:17: warning: prefab "MOD/gone.xml" is missing; is MOD a mount that was not given?
a.xml:3:44: warning: the prefab has no object "lmap"; did you mean "lamp"?
a.xml:4:17: warning: prefab "../secret.xml" is not loaded: its path leads out of the game's files
a.xml:4:49: warning: prefab "/etc/hosts" is not loaded: its path is absolute; make it relative to this file, or go through a mount`)
	must(t, lvl.Set("base.density", 5))
	equal(t, saved(t, lvl), strings.Replace(text, `"lmap"/>`, `"lmap"/><override target="base"><properties density="5"/></override>`, 1))
}

func TestPrefabsOnDiskStayInTheRepository(t *testing.T) {
	folder := files{"secret.xml": tower, "repo/.git/HEAD": "", "repo/a.xml": `<a><instance file="../secret.xml"/><instance file="link.xml"/></a>`}.onDisk(t)
	repo := filepath.Join(folder, "repo")
	equal(t, strings.Count(messages(open(t, repo, quiet()).Diagnostics()), "leads out"), 1)
	t.Run("through a link", func(t *testing.T) {
		testlink.Make(t, "../secret.xml", filepath.Join(repo, "link.xml"))
		equal(t, strings.Count(messages(open(t, repo, quiet()).Diagnostics()), "leads out"), 2)
	})
}

func TestCycleOfPrefabsIsAnErrorThatPrintsTheChain(t *testing.T) {
	_, err := level.Load(files{
		"a.xml": `<a><instance file="b.xml"/></a>`, "b.xml": `<a><instance file="c.xml"/></a>`, "c.xml": `<a><instance file="b.xml"/></a>`,
	}.fs(), "a.xml", quiet())
	fails(t, err, "c.xml:1:20: error: prefabs include each other: b.xml -> c.xml -> b.xml")
}

func TestPrefabBombIsRefusedBeforeMemoryIsSpent(t *testing.T) {
	g := files{"a.xml": `<a><instance file="0.xml"/></a>`, "10.xml": "<a><b/></a>"}
	for i := range 10 {
		g[fmt.Sprint(i, ".xml")] = "<a>" + strings.Repeat(fmt.Sprintf(`<instance file="%d.xml"/>`, i+1), 10) + "</a>"
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := level.Load(g.fs(), "a.xml", quiet())
	runtime.ReadMemStats(&after)
	fails(t, err, "limit of 5000000 objects")
	if spent := after.TotalAlloc - before.TotalAlloc; spent > 1<<20 {
		t.Errorf("the refusal took %d bytes", spent)
	}
}

//go:embed testdata/embedded
var embedded embed.FS

func TestFilesThatReferToEachOtherLoadFromAnEmbedFS(t *testing.T) {
	lvl, err := level.Load(embedded, "testdata/embedded/levels/hall.xml", quiet())
	must(t, err)
	equal(t, get(t, lvl, "lamp.glare"), "0.6")
}

func TestReferenceGivesTheNearestInTheSameInstanceFirst(t *testing.T) {
	lvl := game(`<level>
<group><instance name="left" file="tower.xml"/><crate name="outer" target="base"/></group>
<instance name="right" file="tower.xml"/><crate name="base" friction="own"/>
<crate name="lost" target="bsae"/><crate name="torn" target="lamp"/><crate name="exact" target="right/lamp"/>
</level>`).load(t, typed())
	equal(t, findAs[*crate](t, lvl, "left/lamp").target, find(t, lvl, "left/base"))
	equal(t, findAs[*crate](t, lvl, "outer").target.Properties().String("friction"), "own")
	equal(t, findAs[*crate](t, lvl, "exact").target, find(t, lvl, "right/lamp"))
	equal(t, findAs[*crate](t, lvl, "lost").target, nil)
	equal(t, messages(lvl.Diagnostics()), `a.xml:4:20: warning: crate.target: no such object: "bsae"; did you mean "base"?`)
	_, err := level.ReadRef(find(t, lvl, "torn"), "target")
	equal(t, errors.Is(err, level.ErrAmbiguous), true)

	must(t, lvl.Set("torn.target", find(t, lvl, "left/top/crate[2]")))
	address, _, _ := strings.Cut(get(t, lvl, "torn.target"), "{")
	equal(t, address, "left/group[1]/crate[2]")
}

func TestAPrefabsPathFromTheRootStartsAtItsInstance(t *testing.T) {
	lvl := files{
		"a.xml": `<level><crate/><instance file="p.xml"/></level>`, "p.xml": `<level><crate/><crate name="c" target="/level/crate[1]"/></level>`,
	}.load(t, typed())
	c := findAs[*crate](t, lvl, "c")
	equal(t, lvl.Path(c.target), "/level/instance[1]/crate[1]")
	must(t, c.Set("target", find(t, lvl, "/level/crate[1]")))
	equal(t, lvl.Path(level.Ref(c, "target")), "/level/crate[1]")
}

func TestBrokenPrefabsAreAllReportedAndCanBeMended(t *testing.T) {
	g := files{"a.xml": `<a><instance file="b.xml"/><instance file="c.xml"/></a>`, "b.xml": "<a>", "c.xml": "", "d.xml": `<a><instance file="b.xml"/></a>`}
	_, err := level.Load(g.fs(), "a.xml", quiet())
	fails(t, err, "b.xml:1:1", "c.xml:1:1")

	lvl := g.with("a.xml", "<a/>").live(t, quiet())
	_, err = lvl.Spawn(nil, "instance", level.Values{"file": "d.xml"})
	fails(t, err, "b.xml:1:1")
	lvl.fsys["b.xml"].Data = []byte(`<a><b name="mended"/></a>`)
	spawn(t, lvl.Level, nil, "instance", level.Values{"file": "d.xml"})
	find(t, lvl.Level, "mended")
}

func TestTheLimitOfObjectsCountsThemHoweverTheyAreSpelled(t *testing.T) {
	for _, spelling := range [][2]string{{"instance", "properties"}, {"instance", "override"}, {"_x0069_nstance", "box"}, {"Instance_x0020_", "box"}} {
		instances := func(file string) string { return "<" + spelling[0] + ` file="` + file + `"/>` }
		g := files{
			"a.xml": "<level>" + instances("b.xml") + "</level>",
			"b.xml": "<p>" + strings.Repeat(instances("c.xml"), 300) + "</p>",
			"c.xml": "<p>" + strings.Repeat("<"+spelling[1]+"/>", 300) + "</p>",
		}
		options := quiet()
		options.Limits.Objects = 1000
		_, err := level.Load(g.fs(), "a.xml", options)
		fails(t, err, "limit of 1000 objects")
	}
}

func TestNoWayOfSettingAnInstancesFileMakesACycle(t *testing.T) {
	g := game(`<level><instance name="i" file="tower.xml"/><instance name="outer" file="outer.xml"/></level>`).
		with("back.xml", `<p><instance file="a.xml"/></p>`).
		with("outer.xml", `<p><instance name="inner" file="tower.xml"/></p>`)
	lvl := g.load(t, typed())
	for _, file := range []string{"a.xml", "back.xml"} {
		fails(t, lvl.Set("i.file", file), "a.xml can't be a prefab of itself")
		fails(t, lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.Set(find(t, lvl, "i"), "file", file) }), "prefab of itself")
		skipped := restore(t, lvl, `<savegame version="1" level="a"><object class="instance" name="i"><set file="`+file+`"/></object></savegame>`)
		fails(t, skipped, "prefab of itself")
	}
	foreign := files{"a.xml": `<level><instance file="none.xml"/></level>`}.load(t, typed())
	source := find(t, foreign, "/level/instance")
	must(t, source.Properties().Set("file", "back.xml")) // which only warns there, being missing
	fails(t, bag.Clone(find(t, lvl, "i"), source), "prefab of itself")
	fails(t, lvl.Blueprint().Edit("", func(e *level.Edit) error {
		inner := find(t, lvl, "inner")
		return errors.Join(e.Set(inner, "file", "outer.xml"), e.PushToPrefab(inner, "file"))
	}), "outer.xml can't be a prefab of itself")
	equal(t, saved(t, lvl), g["a.xml"])
}

func TestAnInstanceCannotBeGivenAPrefabThatExceedsTheLimit(t *testing.T) {
	options := quiet()
	options.Limits.Objects = 12
	lvl := game(`<level><instance name="i" file="tower.xml"/><a/><a/><a/></level>`).with("big.xml", "<p>"+strings.Repeat("<b/>", 8)+"</p>").load(t, options)
	fails(t, lvl.Set("i.file", "big.xml"), "limit of 12 objects")
}

func TestAnEditsRemovalInASpawnedInstanceIsSavedSentAndKept(t *testing.T) {
	g := game(`<level/>`)
	lvl := g.live(t, typed())
	client, down, _ := connect(t, lvl.Level, g)
	spawn(t, lvl.Level, nil, "instance", level.Values{"file": "tower.xml"})
	down.send(t)
	edit(t, lvl.Level, func(e *level.Edit) error {
		return errors.Join(e.Remove(find(t, lvl.Level, "lamp")), e.Set(find(t, lvl.Level, "top/crate[1]"), "name", "left"))
	})
	want := dump(lvl.Level)

	restored := g.load(t, typed())
	equal(t, messages(restore(t, restored, saveGame(t, lvl.Level))), "")
	equal(t, dump(restored), want)
	down.send(t)
	equal(t, dump(client), want)

	lvl.Blueprint().Undo()
	down.send(t)
	equal(t, dump(client), dump(lvl.Level))
	lvl.Blueprint().Redo()
	must(t, lvl.rewrite("tower.xml", "<prefab>", "<prefab> "))
	equal(t, dump(lvl.Level), want)
}

func TestALinkToTheLevelIsRefusedAsItsPrefab(t *testing.T) {
	const text = `<level><instance name="i" file="p.xml"/></level>`
	folder := files{"a.xml": text, "p.xml": `<level/>`, "outer.xml": `<level><instance file="link.xml"/></level>`}.onDisk(t)
	testlink.Make(t, "a.xml", filepath.Join(folder, "link.xml"))
	testlink.Make(t, ".", filepath.Join(folder, "here"))
	testlink.Make(t, "p.xml", filepath.Join(folder, "sound.xml"))
	throughLink, err := level.Open(filepath.Join(folder, "link.xml"), quiet())
	must(t, err)
	fromFS, err := level.Load(os.DirFS(folder), "a.xml", quiet())
	must(t, err)
	for _, lvl := range []*level.Level{open(t, folder, quiet()), throughLink, fromFS} {
		i, read := find(t, lvl, "i"), len(lvl.Files())
		for _, file := range []string{"a.xml", "link.xml", "here/a.xml", "outer.xml"} {
			const why = "can't be a prefab of itself"
			fails(t, lvl.Set("i.file", file), why)
			fails(t, i.Properties().Set("file", file), why)
			fails(t, lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.Set(i, "file", file) }), why)
			_, err := lvl.Spawn(nil, "instance", level.Values{"file": file})
			fails(t, err, why)
		}
		equal(t, saved(t, lvl), text)
		equal(t, len(lvl.Files()), read)
		must(t, lvl.Set("i.file", "sound.xml"))
		spawn(t, lvl, nil, "instance", level.Values{"file": "sound.xml"})
	}
}

func TestSetWarnsOfAnAbsolutePrefabAndSpawnRefusesIt(t *testing.T) {
	lvl := game(`<level><instance name="i" file="tower.xml"/></level>`).load(t, quiet())
	must(t, lvl.Set("i.file", "/abs.xml"))
	fails(t, lvl.Diagnostics(), "warning", "its path is absolute")
	_, err := lvl.Spawn(nil, "instance", level.Values{"file": "/abs.xml"})
	fails(t, err, "its path is absolute")
}
