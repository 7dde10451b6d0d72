// Package jsonfile reads and writes levels and templates as JSON. Importing it
// registers the format "json":
//
//	import _ "github.com/propbag/propbag/level/jsonfile"
//
// An object is a map with a class, and with properties and children if it has any:
//
//	{"class": "level", "children": [
//	  {"class": "crate", "properties": {"name": "crate1", "density": 1.10, "pos": [0, 1, 0]}}
//	]}
//
// A bare number keeps its spelling, a list becomes a text such as "0 1 0", and a
// nested map gives dotted names. Comments, trailing commas and single quotes are
// read, and a save keeps them: it changes only the bytes of what was changed. A
// file that is written afresh is standard JSON.
package jsonfile
