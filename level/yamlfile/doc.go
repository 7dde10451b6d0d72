// Package yamlfile reads and writes levels and templates as YAML. Importing it
// registers the format "yaml":
//
//	import _ "github.com/propbag/propbag/level/yamlfile"
//
// An object is a map with a class, and with properties and children if it has any:
//
//	class: level
//	children:
//	  - class: crate
//	    properties: {name: crate1, density: 1.10, fixed: no, pos: [0, 1, 0]}
//
// A value is the text that was typed, so 1.10 and no stay just that. A list becomes
// a text such as "0 1 0", and a nested map gives dotted names. Anchors, aliases and
// merge keys are followed.
//
// A save changes only the bytes of what was changed. If that has an anchor, each alias of it is
// replaced by the old value, so that no other object changes.
package yamlfile
