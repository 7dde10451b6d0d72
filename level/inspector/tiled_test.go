package inspector_test

import (
	"strings"
	"testing"

	_ "github.com/propbag/propbag/level/tiled"
)

const (
	tiledMap = `<map nextobjectid="2"><objectgroup name="things"><object id="1" name="bat" template="bat.tx" x="1" y="2">` +
		`<properties><property name="hp" type="int" value="5"/></properties></object></objectgroup></map>`
	tiledTemplate = `<template><object><properties><property name="hp" type="int" value="3"/></properties></object></template>`
)

func startTiled(t *testing.T) *game {
	return start(t, setup{level: "cave.tmx", files: map[string]string{"cave.tmx": tiledMap, "bat.tx": tiledTemplate}})
}

func TestATiledMapIsEditedAndSaved(t *testing.T) {
	g := startTiled(t)
	g.call("place", `{"places":[{"object":"bat","position":[8,null,9]}]}`)
	g.call("duplicate", `{"object":"bat"}`)
	g.call("remove", `{"object":"bat"}`)
	refused := g.post("spawn", `{"class":"crate"}`).at("error")
	equal(t, "a spawn outside any layer names the cause in "+refused, strings.Contains(refused, "holds only layers"), true)
	g.call("save", "")
	moved := strings.NewReplacer(`"2"><`, `"3"><`, `id="1" name="bat"`, `id="2" name="bat2"`, `x="1" y="2"`, `x="8" y="9"`)
	equal(t, "the map", g.read("cave.tmx"), moved.Replace(tiledMap))
}

func TestAValueIsPushedIntoATiledTemplateFromThePage(t *testing.T) {
	g := startTiled(t)
	p := open(t, g.url)
	p.enter("#search", "things/bat")
	p.click(row("hp", ".layer"))
	p.click(row("hp", ".actions button:enabled"))
	p.awaitOf(row("hp", ".layer"), "textContent", "template")
	p.save()
	equal(t, "the template", g.read("bat.tx"), strings.Replace(tiledTemplate, "3", "5", 1))
}
