package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/examples/engine"
	"github.com/propbag/propbag/level"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func find[T level.Object](lvl *level.Level, address string) T {
	o, ok := must(lvl.Find(address)).(T)
	if !ok {
		log.Fatalf("%s is no %T", address, o)
	}
	return o
}

func yard() *level.Level { return must(level.Load(os.DirFS("assets"), "yard.xml", level.Options{})) }

func Example_boundFields() {
	lvl := yard()
	hero := find[*engine.Player](lvl, "hero")

	hero.Health -= 30
	fmt.Println(must(lvl.Get("hero.health"))) // 50

	check(lvl.Set("hero.dash.speed", "12"))
	fmt.Println(hero.Dash.Speed) // 12

	lvl.Reset()
	fmt.Println(hero.Health, hero.Dash.Speed) // 80 8
	// Output:
	// 50
	// 12
	// 80 8
}

func Example_bind() {
	crate := find[*engine.Crate](yard(), "crate1")

	var grip float32
	check(bag.Bind(crate, "friction", &grip))
	fmt.Println(grip) // 0.2

	grip = 0.9
	check(bag.Unbind(crate, "friction"))
	fmt.Println(crate.String("friction")) // 0.9
	// Output:
	// 0.2
	// 0.9
}

// Material stands for a physics library's struct, which has no bag and no tags.
type Material struct{ Density, Friction float32 }

func Example_bindStruct() {
	crate := find[*engine.Crate](yard(), "crate1")

	material := new(Material)
	check(bag.BindStruct(crate, material))
	check(crate.Set("density", 7.8))
	fmt.Println(*material) // {7.8 0.2}
	// Output: {7.8 0.2}
}

func Example_decode() {
	crate := find[*engine.Crate](yard(), "crate1")

	materials := make([]Material, 1) // may move when it grows
	check(bag.Decode(crate, &materials[0]))

	materials[0].Density *= 2
	check(bag.Encode(crate, &materials[0]))
	fmt.Println(crate.String("density"), crate.String("friction")) // 2.0 .2
	// Output: 2.0 .2
}

func Example_temporary() {
	hero := find[*engine.Player](yard(), "hero")

	check(bag.AddTemporary(hero, "failedLogins", "0", classdef.Int))
	check(hero.Set("failedLogins", hero.Int("failedLogins")+1))
	fmt.Println(hero.Int("failedLogins")) // 1

	check(bag.ReleaseTemporary(hero, "failedLogins"))
	_, err := bag.Lookup(hero, "failedLogins")
	fmt.Println(errors.Is(err, bag.ErrUnknown)) // true
	// Output:
	// 1
	// true
}

func Example_flags() {
	lvl := yard()
	hero := find[*engine.Player](lvl, "hero")

	for v := range bag.List(hero) {
		if v.Flags != 0 {
			fmt.Printf("%s: %v\n", v.Name, v.Flags)
		}
	}
	fmt.Println(errors.Is(lvl.Set("hero.ping", 0), level.ErrReadOnly))
	// Output:
	// health: server
	// aim: client
	// ping: readonly
	// seed: hidden
	// hover: transient
	// true
}

func Example_sinks() {
	bodies := level.On("body",
		func(o level.Object) { fmt.Println("add", o.Properties().String("name")) },
		func(o level.Object) { fmt.Println("drop", o.Properties().String("name")) })
	players := level.On("", func(p *engine.Player) { fmt.Println("health", p.Health) }, nil)

	lvl := must(level.Load(os.DirFS("assets"), "yard.xml", level.Options{Sinks: []level.Sink{bodies, players}}))
	must(lvl.Spawn(nil, "crate", level.Values{"name": "crate3"}))
	lvl.Reset()
	// Output:
	// health 80
	// add crate1
	// add crate2
	// add crate3
	// drop crate3
}

func Example_saveGame() {
	lvl := yard()
	hero := find[*engine.Player](lvl, "hero")

	hero.Items = append(hero.Items, "key")
	check(lvl.Remove(must(lvl.Find("crate2"))))
	var slot bytes.Buffer
	check(lvl.SaveGame(&slot))

	later := yard()
	skipped := must(later.Restore(&slot))
	fmt.Println(find[*engine.Player](later, "hero").Items, len(skipped)) // [rope key] 0
	// Output: [rope key] 0
}

func Example_replication() {
	server, client := yard(), yard()
	var sent level.Version // one for each client

	find[*engine.Player](server, "hero").Health = 15
	update, next, err := server.Update(level.Server, sent)
	check(err)
	sent = next

	skipped := must(client.Apply(update, level.Server))
	fmt.Println(find[*engine.Player](client, "hero").Health, len(skipped)) // 15 0

	update, _, err = server.Update(level.Server, sent)
	fmt.Println(len(update), err) // 0 <nil>
	// Output:
	// 15 0
	// 0 <nil>
}
