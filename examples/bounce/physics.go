package main

import (
	"math"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

// box is a wall or a crate for the length of one frame.
type box struct {
	*Wall
	origin   vec // its parent's place in the world
	velocity *vec
	// lightness is one over the mass, and zero for what can't be moved.
	lightness float32
	crate     *Crate
}

// hit is a crate's collision.
type hit struct {
	crate *Crate
	speed float32
}

// gather appends the boxes below an object.
func gather(boxes []box, lvl *level.Level, parent level.Object, origin vec) []box {
	for o := range lvl.Children(parent) {
		switch o := o.(type) {
		case *Wall:
			boxes = append(boxes, box{Wall: o, origin: origin, velocity: new(vec)})
		case *Crate:
			boxes = append(boxes, box{&o.Wall, origin, &o.Velocity, 1 / o.Mass, o})
		}
		pos, _ := bag.Read[vec](o, "pos") // a group or an instance need not have one
		boxes = gather(boxes, lvl, o, vec{origin[0] + pos[0], origin[1] + pos[1], origin[2] + pos[2]})
	}
	return boxes
}

// simulate moves the crates on by some seconds.
func simulate(boxes []box, gravity, seconds float32) (hits []hit) {
	const steps, noticed = 4, 1.5
	for range steps {
		for _, b := range boxes {
			if b.crate != nil {
				b.velocity[1] -= gravity * seconds / steps
				for axis := range b.Pos {
					b.Pos[axis] += b.velocity[axis] * seconds / steps
				}
			}
		}
		for i, a := range boxes {
			for _, b := range boxes[:i] {
				speed := collide(a, b)
				for _, crate := range []*Crate{a.crate, b.crate} {
					if crate != nil && speed > noticed {
						hits = append(hits, hit{crate, speed})
					}
				}
			}
		}
	}
	return hits
}

// collide parts two boxes that overlap, and returns the speed at which they met.
func collide(a, b box) (speed float32) {
	lightness := a.lightness + b.lightness
	if lightness == 0 {
		return 0
	}
	// They touch along the axis where they overlap least; side is a's, 1 or -1.
	normal, depth, side := 0, float32(math.MaxFloat32), float32(0)
	for axis := range a.Pos {
		apart := a.origin[axis] + a.Pos[axis] - b.origin[axis] - b.Pos[axis]
		if overlap := (a.Size[axis]+b.Size[axis])/2 - max(apart, -apart); overlap < depth {
			normal, depth, side = axis, overlap, float32(math.Copysign(1, float64(apart)))
		}
	}
	if depth <= 0 {
		return 0
	}
	share := func(ofA, ofB *vec, axis int, change float32) {
		ofA[axis] += change * a.lightness / lightness
		ofB[axis] -= change * b.lightness / lightness
	}
	share(&a.Pos, &b.Pos, normal, side*depth)
	if speed = side * (b.velocity[normal] - a.velocity[normal]); speed <= 0 {
		return 0
	}
	push := speed
	if speed > 0.5 { // any slower and it comes to rest
		push *= 1 + max(a.Bounce, b.Bounce)
	}
	grip := push * min(a.Friction, b.Friction)
	for axis := range a.Pos {
		if axis == normal {
			share(a.velocity, b.velocity, axis, side*push)
		} else {
			share(a.velocity, b.velocity, axis, min(max(b.velocity[axis]-a.velocity[axis], -grip), grip))
		}
	}
	return speed
}
