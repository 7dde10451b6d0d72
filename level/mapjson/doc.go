// Package mapjson reads and writes the JSON of map editors that store a list of objects, each
// with a "class_id" and "parameters_data". Importing it registers the format "mapjson":
//
//	import _ "github.com/propbag/propbag/level/mapjson"
//
// The list's objects become the children of a root of class "level", and nested
// parameters become dotted properties, here uid and position.x:
//
//	[{"class_id": "MapObject",
//	  "parameters_data": {"uid": {"value": 1}, "position": {"children": {"x": {"value": 3}}}},
//	  "children": null}]
//
// A save changes only the bytes of what was changed, so the editor's other keys
// stay. The format has no room for the root's properties or for an object's text.
package mapjson
