// Package ldtk reads and edits the projects of the LDtk level editor.
//
// Importing it registers the format "ldtk". A project loads as one tree of objects: its worlds
// if it has any, then levels, layers and entities. Its definitions become classes. An entity's
// class is its identifier, and its name is its iid (LDtk's unique id), so [level.Ref] follows a
// field that refers to an entity. A field that has the name of one of LDtk's own attributes,
// such as x, becomes the property custom.x.
//
// To load a single level of a project, use [Only]. [IntGrid] and [Tiles] return a layer's cells.
//
// Entities can be changed, added, removed and moved, and so can the values of a
// level's fields. A save changes only their bytes and what LDtk derives from them,
// in whichever files hold those. An edit that a project can't hold is refused.
package ldtk
