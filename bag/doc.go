// Package bag holds one object's properties, as text.
//
// Embed a [Bag] in a game object and declare its class with [Bag.Init]. A value
// is the class's default unless the object's template, its prefab or the object
// itself overrides it. The one place that decides which of them answers is
// internal/store/resolve.go.
//
// # By task
//
//   - Read: [Bag.Float] and its kin warn of a typo or a bad value and return
//     zero; [Get] does that for any type; [Read] returns the error instead; a
//     [Key] resolves the name once.
//   - Write: [Bag.Set], [Bag.Unset], [Bag.Batch], [Clone].
//   - Cache hot values: implement [Hook]; ask [Bag.Changed] and [Why]; outside a level, [Attach].
//   - List, as an editor does: [List], [Lookup], [Explain].
//   - Map properties to Go variables: [Declare], [Bind], [BindStruct], [Unbind].
//   - Copy to and from plain values: [Decode], [Encode], and under a prefix
//     [DecodeUnder], [EncodeUnder].
//   - Hold lists and maps of structs: [Declare], or [Get] and [Bag.Set] of the whole.
//   - Add a property to one object: [AddTemporary], [ReleaseTemporary].
//
// # Goroutines
//
// Any number of goroutines may read a bag at once. A write needs the bag, and
// the level that it is in, to itself.
//
// # Performance
//
// A bag is 56 bytes, however many properties its class has, and has nothing on
// the heap until something is overridden. A text is converted on its first read
// as a type; later reads don't allocate. Slices and maps are the exception: each
// read makes a new one, so that no caller can change another's.
package bag
