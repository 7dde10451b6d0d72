package templates_test

import (
	"fmt"
	"log"

	"github.com/propbag/propbag/templates"
)

func Example() {
	definitions, _, err := templates.Read("templates.xml", []byte(`<templates>
		<template name="rubber"><properties friction="0.9" density="1.1"/></template>
		<template name="wet" extends="rubber"><properties friction="0.3"/></template>
	</templates>`))
	if err != nil {
		log.Fatal(err)
	}
	set, _, err := templates.New(definitions...)
	if err != nil {
		log.Fatal(err)
	}
	for v := range set.Find("wet").Values() {
		fmt.Println(v.Key, v.Text, "from", v.Template)
	}
	// Output:
	// density 1.1 from rubber
	// friction 0.3 from wet
}
