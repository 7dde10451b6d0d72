package game

import (
	"strings"
	"unicode"

	"github.com/propbag/propbag/level"
)

// gridRole judges a CSV file that the format doesn't claim.
func gridRole(base, text string, format level.Format) Role {
	if strings.HasSuffix("."+base, ".legend") || !isDamagedGrid(text, format) {
		return Unrelated
	}
	return Level
}

// isDamagedGrid reports whether a CSV file is a grid but for a few rows.
func isDamagedGrid(text string, format level.Format) bool {
	unquoted := strings.ReplaceAll(sampleOf(text), `"`, "") // a stray quote would swallow the rows after it
	rows := strings.FieldsFunc(unquoted, func(r rune) bool { return r == '\r' || r == '\n' })
	damaged := 0
	for _, row := range rows {
		// The row of a number above it keeps a row of names from passing for a heading.
		if !format.Detect(&level.Source{Name: "grid.csv", Text: "0\n" + row}) {
			damaged++
		}
	}
	return damaged < len(rows) && damaged <= max(len(rows)/10, 1) && !hasHeading(rows)
}

// hasHeading reports whether the first row is words that all differ, and that mostly
// stand in no other row.
func hasHeading(rows []string) bool {
	cellsOf := func(row string) []string {
		return strings.FieldsFunc(row, func(r rune) bool { return r == ',' || r == ';' || r == '\t' })
	}
	heading := map[string]bool{}
	for _, cell := range cellsOf(rows[0]) {
		if heading[cell] || !strings.ContainsFunc(cell, unicode.IsLetter) {
			return false
		}
		heading[cell] = true
	}
	columns := len(heading)
	for _, row := range rows[1:] {
		for _, cell := range cellsOf(row) {
			delete(heading, cell)
		}
	}
	return columns == 0 || 2*len(heading) > columns
}
