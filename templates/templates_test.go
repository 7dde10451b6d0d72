package templates_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/templates"
)

// load reads each body as a file, named by its number.
func load(bodies ...string) (*templates.Set, string) {
	var (
		all      []templates.Definition
		problems []diag.Diagnostic
	)
	for i, body := range bodies {
		definitions, list, _ := templates.Read(fmt.Sprint("f", i), []byte("<templates>\n"+body+"</templates>"))
		all, problems = append(all, definitions...), append(problems, list...)
	}
	set, list, _ := templates.New(all...)
	return set, fmt.Sprint(append(problems, list...))
}

func TestLaterParentsAndLaterFilesWin(t *testing.T) {
	set, problems := load(
		`<template name="wet" extends="a, b" z="0"/><template name="a" old="1"/>`,
		`<template name="a" x="1" y="1"/><template name="b"><properties y="2" z="2"/></template>`)
	got := ""
	for v := range set.Find(" WET").Values() {
		got += fmt.Sprintf("%s=%s from %s at %v; ", v.Key, v.Text, v.Template, v.Pos)
	}
	if got != "x=1 from a at f1:2:20; y=2 from b at f1:2:64; z=0 from wet at f0:2:37; " {
		t.Errorf("got %s", got)
	}
	if problems != `[f1:2:1: warning: template "a" replaces the one at f0:2:44]` {
		t.Errorf("got %s", problems)
	}
}

func TestCycleOfTemplatesIsAnErrorThatPrintsTheChain(t *testing.T) {
	set, problems := load(`<template name="x" extends="a"/>`, `<template name="a" extends="b"/><template name="b" extends="a"/>`)
	if set != nil || problems != "[f1:2:1: error: templates extend each other: a -> b -> a]" {
		t.Errorf("got %s", problems)
	}
}

func TestMistakesAreReported(t *testing.T) {
	for body, want := range map[string]string{
		`<template name="steel"/><template name="a" extends="stel"/>`: `did you mean "steel"?`,
		`<template x="1"/>`: "has no name",
		`<template name="a" x="1"><properties x="2"/></template>`:              "is repeated",
		`<template name="a"><properties name="b"/></template>`:                 "never comes from a template",
		`<template name="a"><propertys/></template>`:                           "is ignored",
		`<template name="a"><properties><properties/></properties></template>`: "holds only attributes",
		`<template name="a">`: "f0:2:20: error: mismatched",
	} {
		if _, got := load(body); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", body, got)
		}
	}
}

func TestFromEtree(t *testing.T) {
	root := etree.NewElement("templates")
	root.CreateElement("template").CreateAttr("words", "a\r\nb")
	if got, _, err := templates.FromEtree("f", root); err != nil || got[0].Values[0].Text != "a\r\nb" {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzTemplatesFile(f *testing.F) {
	f.Add(`<template name="a" x="1"/><template name="b" extends="A,c"><properties x="2"/></template>`)
	f.Fuzz(func(t *testing.T, body string) {
		set, problems := load(body)
		if set == nil && !strings.Contains(problems, "error") {
			t.Fatal("no set and no error")
		}
		for template := range set.All() {
			seen := map[string]bool{}
			for v := range template.Values() {
				if seen[v.Key] || set.Find(v.Template) == nil {
					t.Fatalf("%s has %+v", template.Name(), v)
				}
				seen[v.Key] = true
			}
		}
	})
}
