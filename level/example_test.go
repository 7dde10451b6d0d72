package level_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"testing/fstest"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func loadYard() *level.Level {
	lvl, err := level.Load(os.DirFS("../testdata"), "yard.xml", level.Options{})
	check(err)
	return lvl
}

func readLevel(text string) *level.Level {
	lvl, err := level.Read("hall.xml", strings.NewReader(text), level.Options{})
	check(err)
	return lvl
}

func ExampleLoad() {
	lvl, err := level.Load(os.DirFS("../testdata"), "yard.xml", level.Options{})
	check(err)
	crate, err := lvl.Find("crate1")
	check(err)
	for v := range bag.List(crate) {
		if v.Layer != bag.Default {
			fmt.Println(v.Name, v.Text, v.Layer)
		}
	}
	// Output:
	// name crate1 override
	// template rubber override
	// pos -4 0.5 2 override
	// density 1.1 template
	// friction .2 override
	// bounce 0.8 template
}

func ExampleLevel_Reset() {
	lvl := loadYard()
	_, err := lvl.Spawn(nil, "crate", level.Values{"name": "present", "template": "steel"})
	check(err)
	check(lvl.Set("crate1.health", 20))

	lvl.Reset()
	_, err = lvl.Find("present")
	fmt.Println(err)                      // the spawned crate is gone
	fmt.Println(lvl.Get("crate1.health")) // and the loaded one is whole again
	// Output:
	// no such object: "present"
	// 100 <nil>
}

func ExampleRef() {
	lvl := loadYard()
	_, err := lvl.Spawn(nil, "instance", level.Values{"name": "third", "file": "prefabs/tower.xml"})
	check(err)
	lever, err := lvl.Find("third/switch[1]")
	check(err)
	lamp := level.Ref(lever, "target") // "lamp": each tower has one, and this tower's is nearest
	fmt.Println(lvl.Path(lamp))
	// Output: /level/instance[3]/lamp[1]
}

func ExampleBlueprint_Edit() {
	lvl := readLevel(`<level><door name="gate"/></level>`)
	gate, err := lvl.Find("gate")
	check(err)
	check(lvl.Set("gate.open", true)) // play
	check(lvl.Blueprint().Edit("", func(e *level.Edit) error {
		return e.Set(gate, "delay", 1.5) // design
	}))
	_, err = lvl.Blueprint().WriteTo(os.Stdout)
	check(err)
	// Output: <level><door name="gate" delay="1.5"/></level>
}

func ExampleLevel_Reload() {
	file := &fstest.MapFile{Data: []byte(`<level speed="1"/>`)}
	lvl, err := level.Load(fstest.MapFS{"a.xml": file}, "a.xml", level.Options{})
	check(err)
	stop := lvl.OnChange(func(c level.Change) { fmt.Println(lvl.Path(c.Object), c.Properties) })
	defer stop()

	file.Data = []byte(`<level speed="2"/>`)
	_, err = lvl.Reload()
	check(err)
	// Output: /level [speed]
}

func ExampleLevel_SaveGame() {
	lvl := loadYard()
	check(lvl.Set("gate.open", true))
	var slot bytes.Buffer
	check(lvl.SaveGame(&slot))
	fmt.Print(slot.String())

	later := loadYard()
	skipped, err := later.Restore(&slot)
	check(err)
	fmt.Println(len(skipped))
	fmt.Println(later.Get("gate.open"))
	// Output:
	// <savegame version="2" level="yard">
	// 	<object class="door" name="gate" like="template=steel pos=0,1,-7 size=4,2,0.3 ^^ ~nuq28.z7wyi.atab8.0.1.4">
	// 		<set open="true"/>
	// 	</object>
	// </savegame>
	// 0
	// true <nil>
}

func ExampleLevel_Update() {
	server, client := loadYard(), loadYard()
	var sent level.Version // one for each connection
	tick := func() {
		update, next, err := server.Update(level.Server, sent)
		check(err)
		sent = next
		_, err = client.Apply(update, level.Server)
		check(err)
	}
	_, err := server.Spawn(nil, "crate", level.Values{"name": "present", "health": "5"})
	check(err)
	tick()
	fmt.Println(client.Get("present.health"))
	// Output: 5 <nil>
}

func ExampleBlueprint_Settle() {
	file := &fstest.MapFile{Data: []byte(`<level speed="1" wind="1"/>`)}
	lvl, err := level.Load(fstest.MapFS{"yard.xml": file}, "yard.xml", level.Options{})
	check(err)
	check(lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.Set(lvl.Root(), "speed", 2) }))
	file.Data = []byte(`<level speed="3" wind="4"/>`)

	_, err = lvl.Reload()
	if conflict, ok := errors.AsType[*level.ConflictError](err); ok {
		for _, c := range conflict.Conflicts {
			fmt.Println(c.Property, *c.Base, *c.Ours, *c.Theirs) // a side that lacks the value has nil
			lvl.Blueprint().Settle(c, level.Ours)
		}
		_, err = lvl.Reload()
	}
	check(err)
	_, err = lvl.Blueprint().WriteTo(os.Stdout)
	check(err)
	// Output:
	// speed 1 2 3
	// <level speed="2" wind="4"/>
}

func ExampleMerge() {
	base := []byte(`<level><crate hp="1" mass="1"/></level>`)
	ours := []byte(`<level><crate hp="2" mass="1"/></level>`)
	theirs := []byte(`<level><crate hp="1" mass="3"/></level>`)

	merged, err := level.Merge("yard.xml", base, ours, theirs, level.Options{})
	check(err)
	for i := range merged.Conflicts {
		merged.Conflicts[i].Choice = level.Theirs // one that is left open gets git's markers
	}
	text, err := merged.Bytes()
	check(err)
	fmt.Println(string(text))
	// Output: <level><crate hp="2" mass="3"/></level>
}
