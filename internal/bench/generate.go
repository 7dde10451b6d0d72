package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// generator writes a level of about four attributes and 99 bytes an object, a
// third of them named. One size always gives the same bytes.
type generator struct {
	*rand.Rand
	out            strings.Builder
	written, total int
	declared       map[string][]property // by class
	kinds          map[string]string     // by property
}

func newGenerator(total int) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(1, 1)), total: total, declared: map[string][]property{}, kinds: map[string]string{}}
	for _, c := range mix {
		g.declared[c.name] = c.properties()
		for _, p := range c.properties() {
			g.kinds[p.name] = p.kind
		}
	}
	return g
}

func levelText(objects int) string {
	g := newGenerator(objects)
	g.out.WriteString(`<?xml version="1.0" encoding="UTF-8"?>` + "\n")
	g.object(classNamed("group"), 0)
	return g.out.String()
}

func classNamed(name string) class {
	return mix[slices.IndexFunc(mix, func(c class) bool { return c.name == name })]
}

func (g *generator) object(c class, depth int) {
	g.written++
	indent := strings.Repeat("\t", depth)
	g.out.WriteString(indent + "<" + c.name)
	g.attributes(c)
	var children int
	switch {
	case depth == 0:
		children = g.total
	case c.name == "group":
		children = 5 + g.IntN(21)
	case c.name == "body":
		children = 1 + g.IntN(5)
	default:
		g.out.WriteString("/>\n")
		return
	}
	g.out.WriteString(">\n")
	if c.name == "group" && g.IntN(10) == 0 {
		fmt.Fprintf(&g.out, "%s\t<!-- area %d -->\n", indent, g.written)
	}
	for ; children > 0 && g.written < g.total; children-- {
		g.object(g.child(c, depth), depth+1)
	}
	g.out.WriteString(indent + "</" + c.name + ">\n")
}

func (g *generator) child(parent class, depth int) class {
	switch {
	case depth == 0:
		return parent
	case parent.name == "body":
		return classNamed(g.pick("box", "box", "box", "mesh"))
	}
	const deepestGroup = 5
	for {
		lot := g.IntN(100)
		c := mix[slices.IndexFunc(mix, func(c class) bool { lot -= c.weight; return lot < 0 })]
		if c.name != "group" || depth < deepestGroup {
			return c
		}
	}
}

func (g *generator) attributes(c class) {
	var names []string
	for _, s := range c.sets {
		if g.IntN(100) < s.percent {
			names = append(names, s.attribute)
		}
	}
	// Nearly half the objects set one more, so that few share a set of names.
	all := g.declared[c.name]
	if extra := all[g.IntN(len(all))].name; g.IntN(100) < 45 && !slices.Contains(names, extra) {
		names = append(names, extra)
	}
	for _, name := range names {
		fmt.Fprintf(&g.out, ` %s="%s"`, name, g.value(c, name))
	}
}

func (g *generator) value(c class, name string) string {
	switch name {
	case "name":
		return c.name + "_" + strconv.Itoa(g.written)
	case "template":
		return g.pick(materials...)
	case "pos":
		return g.number(-200, 200, 2) + " " + g.pick("0", g.number(0, 30, 2)) + " " + g.number(-200, 200, 3)
	case "rot":
		return "0 " + g.number(-180, 180, 1) + " 0"
	case "file":
		return fmt.Sprintf("assets/prop_%03d.bin", g.IntN(300))
	}
	switch g.kinds[name] {
	case "color":
		return g.triple(0, 1)
	case "vec3":
		return g.triple(0.1, 8)
	case "float":
		return g.number(0, 5, 2)
	case "int":
		return strconv.Itoa(g.IntN(17))
	case "bool":
		return g.pick("true", "false")
	}
	if g.IntN(49) == 0 {
		return "nuts &amp; bolts"
	}
	return g.pick("door", "crate", "wall", "lamp")
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) number(low, high float64, decimals int) string {
	scale := math.Pow10(decimals)
	return strconv.FormatFloat(math.Round((low+g.Float64()*(high-low))*scale)/scale, 'f', -1, 64)
}

func (g *generator) triple(low, high float64) string {
	return g.number(low, high, 2) + " " + g.number(low, high, 2) + " " + g.number(low, high, 2)
}
