// Package store is the memory layout behind bag.Bag and level.Level, which both
// need to reach it and neither should export it.
//
// A [Table] numbers the properties of one class in one level. A [Shape] is what
// objects of that class share: a template, and the [Layer] values of a prefab.
// A [Record] is one object: a shape and its own overrides, sorted by slot. An
// override from a level file is only an offset into that file's text until it
// is first converted. A [Node] is a record's place in a level's tree.
//
// The order of layers is in resolve.go, and nowhere else. Bound variables start in
// binding.go, and the rules for unsafe addresses are in memory.go.
//
// Reads are safe for concurrent use. They publish a conversion or a key's slot
// atomically, and a warning under a lock.
package store
