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

func TestSettingWhatAChildElementHoldsWarns(t *testing.T) {
	project(t, map[string]string{"l.xml": "<level><stats><hp>100</hp></stats></level>"})
	const warning = ": warning: stats.hp is set as a property"
	checkHas(t, levelioReading(t, "set /level/stats.hp 5\n", "console", "l.xml").err, "l.xml:1:15"+warning)
	checkHas(t, levelio(t, "set", "l.xml", "/level/stats.hp", "5").err, "l.xml:1:22"+warning) // where the save has put it
}
