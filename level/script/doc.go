// Package script gives Lua 5.1 (gopher-lua) a level's objects and properties.
//
// [Attach] adds them to a Lua state that the game already has. [New] makes a
// state of its own, with no access to files, the operating system or modules, and
// with limits on time and memory. That state computes as Lua 5.1 does, where
// gopher-lua by itself often does not.
//
// A script's changes are like the game's own, and are no edits of the level's design: a reset
// takes them back. Scripts can't change a read-only property.
//
// # In Lua
//
//	mgGet("crate1.density")          -- always a string
//	mgSet("crate1.density", "2.5")
//
//	local crate = level.find("crate1")
//	crate.density = crate.density * 2 -- numbers, booleans, tables and objects
//	level.spawn("crate", {pos = {0, 4, 0}, template = "steel"})
//
// The level module has find, findAll, exists, list, root, parent, children, path,
// class, properties, has, text, unset, spawn and remove. Objects have no methods,
// so that every name is free for a property.
package script
