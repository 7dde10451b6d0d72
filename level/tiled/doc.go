// Package tiled reads and edits the files of the Tiled map editor, and exports a
// game's classes for designers to place there.
//
// Importing it registers the formats "tmx", "tmj" and "world". A map, its layers and its
// objects become a level's tree, and a value resolves as in Tiled: the object's
// own, then its template's, its tile's and its class's. Classes and enums come
// from the nearest .tiled-project, propertytypes.json and objecttypes.xml; the
// game's own class of the same name wins.
//
// Tiled's attributes keep their names, and a custom property that collides with
// one is custom.NAME. Members of a nested class are dotted. Colours are
// #RRGGBBAA. A reference to an object is its id, for [ByID], unless the game
// declares the property as a [classdef.Ref], which [level.Ref] follows.
//
// A custom property "template" picks one of the game's templates. [Cells] decodes
// a tile layer. A world is a level with an instance of each of its maps.
//
// A map, a tileset or a template is edited and saved like any level. Only the edited
// bytes change, and an edit that Tiled can't hold is refused when it is made. A world is
// only read. [level.Level.Export] writes a map in another format, and
// [WriteTypes] writes classes for Tiled's Custom Types Editor.
package tiled
