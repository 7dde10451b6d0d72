package watch

import (
	"testing"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
)

func TestAnUnsavedEditOfATiledMapHoldsNoOtherFileBack(t *testing.T) {
	template := func(hp string) string {
		return `<template><object><properties><property name="hp" value="` + hp + `"/></properties></object></template>`
	}
	project(t)
	write(t, "game/bat.tx", template("1"))
	write(t, "game/cave.tmx", `<map><objectgroup><object id="1" name="bat" template="bat.tx"/></objectgroup></map>`)
	lvl, err := level.Open("game/cave.tmx", level.Options{Logger: zap.NewNop()})
	must(t, err)
	w, err := start(lvl, byEvents)
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	bat, err := lvl.Find("bat")
	must(t, err)
	must(t, lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.Set(bat, "x", 7) }))

	write(t, "game/bat.tx", template("2"))
	g := game{w, t}
	g.sees("bat.hp", "2")
	if !g.has("bat.x", "7") || !lvl.Blueprint().Unsaved() {
		t.Error("the reload has dropped the edit")
	}
}
