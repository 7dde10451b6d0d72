// Package assets holds the game's files, so that a release is one program.
package assets

import "embed"

// Files has this folder's maps, data and art.
//
//go:embed *.xml *.tmx *.tsx *.png prefabs hard
var Files embed.FS
