package game // want package:"uses propbag"

import (
	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/vet/testdata/game/actors"
	"github.com/propbag/propbag/level/vet/testdata/game/plain"
)

type Crate struct{ actors.Body }

func NewCrate() *Crate {
	c := new(Crate)
	c.Declare()
	c.Init("crate", func(d *classdef.Builder) {
		d.Add("color", "1 0 1")
		d.Add("density", "0.6")
	})
	return c
}

const misspeltConstant = "frcition"

var (
	misspeltKey = bag.NewKey[float64]("densty") // want `crate has no property "densty"; did you mean "density"\?`
	colorKey    = bag.NewKey[classdef.RGBA]("color")
)

func (c *Crate) LoadProperties() {
	c.Float("densty")           // want `crate has no property "densty"; did you mean "density"\?`
	c.Changed("colour")         // want `did you mean "color"`
	c.Set("frction", 1)         // want `did you mean "friction"`
	c.Body.Bag.Unset("colr")    // want `did you mean "color"`
	c.Float(misspeltConstant)   // want `did you mean "friction"`
	c.String("nothing like it") // want `crate has no property "nothing like it"$`
	bag.Get[float32](c, "poss") // want `did you mean "pos"`
	p := c.Properties()
	p.Float("dencity") // want `did you mean "density"`
	misspeltKey.Get(&c.Bag)
	misspeltKey.Set(p, 1)
	actors.Speed.Get(p) // want `crate has no property "speed"`
}

func wrongKinds(c *Crate, m *actors.Monster) {
	c.Int("density")                 // want `crate.density is declared as float, and read as int; did you mean Float\?`
	c.Vec2("pos")                    // want `did you mean Vec3`
	c.Float("color")                 // want `crate.color is read as float, which its default "1 0 1" is not`
	bag.Read[bool](m, "maxHP")       // want `declared as int, and read as bool`
	m.Float("dash.rest")             // want `did you mean Duration`
	m.Bool("loot.0.chance")          // want `did you mean Float`
	m.Int("flight")                  // want `did you mean Float`
	level.Ref(m, "maxHP")            // want `read as ref`
	colorKey.Get(&m.Bag)             // want `monster has no property "color"`
	m.Float("loot.3.chanse")         // want `did you mean "loot.3.chance"`
	m.Int("loot.lenght")             // want `did you mean "loot.length"`
	m.Int("frame")                   // want `monster has no property "frame"`
	bag.Bind(c, "density", new(int)) // want `declared as float, and read as int`
	bag.Bind(m, "flihgt", new(int))  // want `did you mean "flight"`
}

func sound(c *Crate, b *actors.Body, m *actors.Monster, any level.Object, name string) {
	c.Float("Density")
	c.Float("mass")
	c.Set("uid", "a")
	bag.Bind(c, "density", new(float32))
	c.String("density")
	c.String("name")
	c.Color("color")
	c.Color("pos")
	c.Float(name)
	colorKey.Get(&c.Bag)
	b.Color("color") // it may be a crate
	m.Float("maxHP")
	m.String("facing")
	m.Int("mood")
	m.Float("flight") // it may be a bat
	m.Float("x")      // which Tiled gives a bat
	m.Int("loot.length")
	bag.Get[[]actors.Drop](m, "loot")
	level.Ref(m, "prey")
	bag.AddTemporary(m, "stunned", "0")
	m.Int("stunned")
	bag.AddTemporary(any, "burning", "0")
	c.Int("burning")
	any.Properties().Float("whatever")
	p := c.Properties()
	p = m.Properties()
	p.Int("maxHP")
}

func names(lvl *level.Level, e *level.Edit, o level.Object) {
	lvl.Spawn(nil, "crat", nil)                                              // want `the game has no class "crat"; did you mean "crate"\?`
	e.Spawn(nil, "torch", level.Values{"glar": "1", "shine": "2"})           // want `torch has no property "glar"; did you mean "glare"\?`
	level.SpawnAs[*Crate](lvl, nil, "crate", level.Props{"template": "rub"}) // want `the game has no template "rub"`
	lvl.Spawn(nil, "bat", level.Values{"maxHP": "1", "flihgt": "1"})         // want `did you mean "flight"`
	lvl.Spawn(nil, "body", level.Values{"color": "1"})                       // want `body has no property "color"`
	o.Properties().Set("template", "rubbre")                                 // want `did you mean "rubber"`
	lvl.Templates().Find("ruber")                                            // want `did you mean "rubber"`
	o.Properties().Class().Is("monstr")                                      // want `did you mean "monster"`
	level.On[level.Object]("torhc", nil, nil)                                // want `did you mean "torch"`

	level.On[level.Object]("Torch", nil, nil) // want `no class is spelled exactly "Torch"; did you mean "torch"`
	o.Properties().Class().Is("Crate")        // want `no class is spelled exactly "Crate"`
	lvl.Set("crate1.template", "ruber")       // want `did you mean "rubber"`

	lvl.Set("crate1.words", "ruber")
	lvl.Spawn(nil, "Crate", level.Values{"uid": "a", "formerNames": "b"})
	lvl.Spawn(nil, "group", level.Values{"any": "thing"})
	level.On[*Crate]("", nil, nil)
	level.On[level.Object]("objectgroup", nil, nil)
	lvl.Spawn(nil, "instance", level.Values{"file": "camp.xml", "key": "blue"})
	e.Set(o, "template", "Rubber")
	o.Properties().Set("template", "")
}

type Tags struct {
	A int      `prop:"server"`                 // want `wrong prop tag on A: a tag starts with the name`
	B int      `json:"b" prop:",defalt=1"`     // want `unknown setting "defalt"`
	C int      `prop:",default=many"`          // want `wrong prop tag on C: its default "many"`
	D int      `prop:",stpe=1"`                // want `did you mean "step"`
	E chan int `prop:"e"`                      // want `chan int has no text form`
	F int      `prop: "f"`                     // want `Go can't read this tag`
	G int      `prop:",sever"`                 // want `unknown flag "sever"; did you mean "server"`
	H string   `prop:",doc='never closed"`     // want `never closed`
	I int      `prop:",min=5,max=1,default=3"` // want `wrong prop tag on I`
	J string   `prop:"name"`
	K func()   `prop:"-"`
}

type Twice struct {
	bag.Bag
	Speed int
	Pace  int `prop:"speed"`
}

func panics(t *Twice) {
	bag.Declare(t, "twice", t)                        // want `bag.Declare will panic: another field stands for property "speed"`
	bag.Declare(new(Tile), "tile", &plain.Material{}) // want `wrong prop tag on plain.Grip: unknown setting "mni"`
}

type Tile struct{ bag.Bag }
