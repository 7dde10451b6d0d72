package engine_test

import (
	"fmt"
	"strings"

	"github.com/propbag/propbag/examples/engine/scenery"
	"github.com/propbag/propbag/level"
)

func hall(options level.Options) *level.Level {
	const text = `<level><lamp name="bulb" pos="0 3 0" glare=".5"/><switch name="button" target="bulb"/></level>`
	return must(level.Read("hall.xml", strings.NewReader(text), options))
}

func Example_generatedTypes() {
	types := new(level.Registry)
	scenery.Register(types)
	lvl := hall(level.Options{Registry: types})

	lamp := find[*scenery.Lamp](lvl, "bulb")
	check(lamp.SetShape(scenery.LampShapeSpot))
	fmt.Println(lamp.Pos(), lamp.Glare(), lamp.Shape())                // [0 3 0] 0.5 spot
	fmt.Println(find[*scenery.Switch](lvl, "button").Target() == lamp) // true
	// Output:
	// [0 3 0] 0.5 spot
	// true
}

type Torch struct {
	scenery.Lamp
	flicker float64
}

func NewTorch() *Torch {
	t := new(Torch)
	t.Declare()
	return t
}

func (t *Torch) LoadProperties() { t.flicker = t.Glare() / 2 }

type renderer struct{ scenery.NopSink }

func (renderer) PropCreated(p *scenery.Prop) { fmt.Println("draw at", p.Pos()) }

func Example_ownTypeAndSink() {
	types := new(level.Registry)
	level.RegisterIn(types, NewTorch)
	scenery.Register(types) // the other classes
	lvl := hall(level.Options{Registry: types, Sinks: scenery.Sinks(renderer{})})
	fmt.Println(find[*Torch](lvl, "bulb").flicker)
	// Output:
	// draw at [0 3 0]
	// draw at [0 0 0]
	// 0.25
}
