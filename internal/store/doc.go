// Package store is the memory layout behind bag.Bag and level.Level. It is a package of its own
// because both need it and neither should export it.
//
//   - A [Table] gives each property of one class, in one level, a number: its [Slot].
//   - A [Shape] holds the values that similar objects of that class inherit: those of a template,
//     and those of a prefab, which are a [Layer].
//   - A [Record] is one object: a shape, and the object's own overrides, sorted by slot. An
//     override from a level file is only an offset into that file's text until it is first
//     converted.
//   - A [Node] is a record's place in a level's tree.
//
// Which layer's value wins is decided in resolve.go, and nowhere else. For the game's variables
// that are bound to properties, start at binding.go. The rules for using their unsafe addresses are
// in memory.go.
//
// Reads are safe for concurrent use, although a read may write. It caches a converted value or a
// key's slot atomically, and records a warning under a lock.
package store
