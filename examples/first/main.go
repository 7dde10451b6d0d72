// First is the smallest whole use of propbag: it declares two classes, loads a
// level, changes it, saves it and resets it. Run it in its own folder.
package main

import (
	"fmt"
	"io"
	"log"
	"os"

	"go.uber.org/zap"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

// Body is anything with mass.
type Body struct {
	bag.Bag
	density float64 // read every frame, so cached
}

func (b *Body) declare() {
	b.Init("body", func(d *classdef.Builder) { // runs once per class, not per object
		d.Add("density", "1.0")
		d.Add("friction", "0.5")
	})
}

// LoadProperties runs after a load, a change and a reset.
func (b *Body) LoadProperties() { b.density = b.Float("density") }

// Crate is a body with a colour.
type Crate struct{ Body }

// NewCrate is the factory of <crate>.
func NewCrate() *Crate {
	c := new(Crate)
	c.declare()
	c.Init("crate", func(d *classdef.Builder) { d.Add("color", "1 0 1") }) // a second Init derives a class
	return c
}

func init() { level.Register(NewCrate) }

func play(logger *zap.Logger, w io.Writer) error {
	lvl, err := level.Load(os.DirFS("assets"), "yard.xml", level.Options{Logger: logger})
	if err != nil {
		return err
	}
	if err := lvl.Set("crate1.density", 2.0); err != nil { // LoadProperties runs; the text is "2.0"
		return err
	}
	for o := range lvl.All() { // document order, the root first
		if crate, ok := o.(*Crate); ok {
			fmt.Println(crate.density, crate.Float("densty")) // 2 0, and a warning: did you mean "density"?
		}
	}
	_, err = lvl.WriteTo(w) // the file as it was, but for one value
	lvl.Reset()             // as it was at load time
	return err
}

func main() {
	if err := play(nil, os.Stdout); err != nil {
		log.Fatal(err)
	}
}
