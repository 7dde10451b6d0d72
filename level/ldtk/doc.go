// Package ldtk reads and edits the projects of the LDtk level editor.
//
// Importing it registers the format "ldtk". A project, its worlds if it has any,
// its levels, their layers and their entities become a level's tree, and its
// definitions become classes. An entity's class is its identifier and its name is
// its iid, so a reference to it is one that [level.Ref] follows. A field that
// collides with an attribute is custom.NAME.
//
// [Only] loads one level of a project. [IntGrid] and [Tiles] give a layer's cells.
//
// Entities can be changed, added, removed and moved, and so can the values of a
// level's fields. A save changes only their bytes and what LDtk derives from them,
// in whichever files hold those. An edit that a project can't hold is refused.
package ldtk
