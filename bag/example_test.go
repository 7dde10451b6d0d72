package bag_test

import (
	"fmt"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
)

type Ball struct {
	bag.Bag
	radius float64 // read every frame, so cached
}

func (b *Ball) LoadProperties() { b.radius = b.Float("radius") }

func Example() {
	ball := new(Ball)
	ball.Init("ball", func(d *classdef.Builder) { d.Add("radius", "0.5", classdef.Range(0, 10)) })
	bag.Attach(ball) // a level does this for its objects
	fmt.Println(ball.radius)
	fmt.Println(ball.Set("radius", 2.0))
	fmt.Println(ball.Set("radius", -1))
	fmt.Println(ball.radius)
	// Output:
	// 0.5
	// <nil>
	// ball.radius: "-1" is below the minimum of 0
	// 2
}

func ExampleDeclare() {
	var player struct {
		bag.Bag
		Health int     `prop:",default=100,min=0"`
		Speed  float32 `prop:",default=.5"`
	}
	bag.Declare(&player, "player", &player)
	player.Health -= 30
	for v := range bag.List(&player) {
		fmt.Println(v.Name, v.Kind, v.Text, v.Layer)
	}
	// Output:
	// health int 70 override
	// speed float .5 default
}
