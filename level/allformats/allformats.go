// Package allformats registers every format that comes with this module, as a tool
// or an editor would want:
//
//	import _ "github.com/propbag/propbag/level/allformats"
//
// A game that ships one format imports only that format's package, and links less.
package allformats

import (
	_ "github.com/propbag/propbag/level/csvgrid"  // csv
	_ "github.com/propbag/propbag/level/jsonfile" // json
	_ "github.com/propbag/propbag/level/ldtk"     // LDtk's projects
	_ "github.com/propbag/propbag/level/mapjson"  // mapjson
	_ "github.com/propbag/propbag/level/tiled"    // Tiled's maps
	_ "github.com/propbag/propbag/level/yamlfile" // yaml
)
