package main

import "testing"

func TestAnElementsTextIsShown(t *testing.T) {
	project(t, map[string]string{
		"p.xml": `<level><v text="own">4.25 "1"</v></level>`,
		"l.xml": "<level>\n<instance file='p.xml'/>\n</level>",
	})
	checkHas(t, levelio(t, "dump", "l.xml").out, `"class":"v","properties":{"text":"own"},"text":"4.25 \"1\""}`, `"class":"level","properties":{}}`)
	checkHas(t, levelio(t, "tree", "l.xml").out, "level\n", `v text="own" text: "4.25 \"1\""`)
	checkHas(t, levelioReading(t, "list /level/instance/v\n", "console", "l.xml").out, `/v[1] text: "4.25 \"1\""`)
}
