// Package csvgrid reads and writes spawn grids, as spreadsheets and tile editors
// save them. Importing it registers the format "csv":
//
//	import _ "github.com/propbag/propbag/level/csvgrid"
//
// Each cell that is not empty is an object with the properties col and row, counted
// from 0, under a root of class "level":
//
//	Goomba       an object of that class
//	Koopa:red    of class Koopa, with the template red
//	red          of class tile with that template, if there is one and no such class
//	7            of class tile, with id 7
//	-1           nothing
//
// A [Legend] says what numbers, or any other cells, stand for. The grid map.csv
// takes it from the nearest map.legend.csv, or else the nearest legend.csv, unless
// the game gives one through [WithLegend].
//
// A save changes only the cells that were changed. It is refused if an object has
// something that a cell can't hold.
package csvgrid
