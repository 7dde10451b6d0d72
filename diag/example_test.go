package diag_test

import (
	"log"
	"os"
	"slices"

	"github.com/propbag/propbag/diag"
)

func ExamplePrinter() {
	d := diag.Diagnostic{
		Pos:      diag.Position{File: "yard.xml", Line: 3, Column: 8},
		Severity: diag.Warning,
		Code:     diag.UnknownProperty,
		Message:  `crate has no property "densty"` + diag.DidYouMean("densty", slices.Values([]string{"density", "friction"})),
	}
	printer := diag.Printer{Line: func(diag.Position) string { return `<crate densty="2"/>` }}
	if err := printer.Print(os.Stdout, d); err != nil {
		log.Fatal(err)
	}
	// Output:
	// yard.xml:3:8: warning: crate has no property "densty"; did you mean "density"?
	//     <crate densty="2"/>
	//            ^
}
