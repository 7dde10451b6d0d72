// This program is compiled with the code generated from awkward.xml.
package main

import (
	"fmt"
	"os"
	"strings"

	"example.com/play/game"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

type torch struct {
	game.Lamp
	hp int
}

func (t *torch) LoadProperties() { t.hp = t.MaxHp_2() }

type sink struct{ game.NopSink }

func (sink) ThingCreated(o *game.Thing)       { fmt.Println("thing", o.String("name")) }
func (sink) SpotLampCreated(o *game.SpotLamp) { fmt.Println("spot lamp", o.String("name")) }
func (sink) LampRemoved(o *game.Lamp)         { fmt.Println("removed", o.String("name")) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const text = `<level><lamp name="a" shape="spot LIGHT" picture="x.png" target="b"/>` +
	`<spot_x0020_lamp name="b"/><func/><instance file="prefab.xml"/></level>`

func main() {
	var types level.Registry
	level.RegisterIn(&types, func() *torch {
		t := new(torch)
		t.Declare()
		return t
	})
	game.Register(&types)
	must(0, os.WriteFile("prefab.xml", []byte(`<level><joint name="c"/></level>`), 0o644))
	lvl := must(level.Read("level.xml", strings.NewReader(text),
		level.Options{FS: os.DirFS("."), ClassFile: "classes.xml", Registry: &types, Sinks: game.Sinks(sink{}), Strict: true}))
	a, b := must(lvl.Find("a")).(*torch), must(lvl.Find("b")).(*game.SpotLamp)

	fmt.Println(a.Type(), a.X2d(), a.ImgEN(), a.Float_(), a.Float("Float"), a.X名前())
	fmt.Println(a.MaxHp(), a.MaxHp_(), a.MaxHp_2(), b.MaxHp(), a.hp)
	fmt.Println(a.X(), a.SetX_(), a.Lamp_(), a.Properties_(), a.Color(), a.Duration())
	fmt.Println(a.Shape() == game.LampShapeSpotLight, b.Shape() == game.SpotLampShapeWide, a.Target() == b, game.LampShapeMinus1)
	fmt.Println(a.SetMaxHp(-1) != nil, a.SetShape("none") != nil)
	fmt.Println(a.SetFloat_(0.25), a.SetMaxHp_2(7), a.hp, a.SetShape(game.LampShape2d), a.SetTarget(nil), b.SetTarget(a),
		b.SetProperties_([]string{"c d", "e"}), b.Properties_()[0], b.SetColor(classdef.RGBA{0, 1, 0, 1}))
	must(lvl.WriteTo(os.Stdout))
	fmt.Println()
	must(0, lvl.Remove(a))
	fmt.Println(len(types.Classes()), "classes")
	for _, d := range lvl.Diagnostics() {
		fmt.Println(d.Severity, d.Code)
	}
}
