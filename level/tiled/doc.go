// Package tiled reads and edits the files of the Tiled map editor, and exports a
// game's classes for designers to place there.
//
// Importing it registers the formats "tmx", "tmj" and "world". A map, its layers and its
// objects become a level's tree, and a value resolves as in Tiled: the object's
// own, then its template's, its tile's and its class's. Classes and enums come
// from the nearest .tiled-project, propertytypes.json and objecttypes.xml; the
// game's own class of the same name wins.
//
// Tiled's own attributes keep their names. A custom property that has the name of one, such as
// id, becomes custom.id. The members of a nested class get dotted names, and colours are
// #RRGGBBAA. A property that refers to an object holds that object's id, which [ByID] looks up.
// If the game declares it as a classdef.Ref, [level.Ref] follows it instead.
//
// A custom property "template" picks one of the game's templates. [Cells] decodes a tile layer.
// A .world file loads as one level, in which each map is a prefab instance.
//
// A map, a tileset or a template is edited and saved like any level. Only the edited
// bytes change, and an edit that Tiled can't hold is refused when it is made. A world is
// only read. [level.Level.Export] writes a map in another format, and
// [WriteTypes] writes classes for Tiled's Custom Types Editor.
package tiled
