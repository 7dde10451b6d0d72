// Package bag holds one object's properties, as text.
//
// Embed a [Bag] in a game object and declare its class with [Bag.Init]. A property's
// value comes from the first of these that has one: the object itself, the prefab that
// brought it, its template, and its class's default. [Explain] shows them all.
//
// # By task
//
//   - Read a value: [Bag.Float] and the other getters, or [Get] for any type. They warn
//     of a typo or a bad value and return zero, where [Read] returns the error.
//   - Read in a hot loop: a [Key], which looks the name up only once.
//   - Change values: [Bag.Set], [Bag.Unset], [Bag.Batch], [Clone].
//   - Keep copies of values in fields: implement [Hook], and in it ask [Bag.Changed] and
//     [Why]. An object outside a level needs [Attach].
//   - Make Go variables the properties: [Declare], [Bind], [BindStruct], [Unbind].
//   - Copy properties to and from a struct: [Decode], [Encode], and for the names
//     under a prefix [DecodeUnder], [EncodeUnder].
//   - Hold a list or a map of structs: [Declare] it as a field, or [Get] and [Bag.Set] it whole.
//   - List the properties, as an editor does: [List], [Lookup], [Explain].
//   - Add a property to one object: [AddTemporary], [ReleaseTemporary].
//
// # Goroutines
//
// Any number of goroutines may read a bag at once. A read may fill a cache or record a
// warning, and does so atomically or under a lock. While one goroutine changes a bag, no
// other may use that bag or the level that it is in.
//
// # Performance
//
// A bag is 56 bytes, however many properties its class has, and has nothing on
// the heap until something is overridden. A text is converted on its first read
// as a type. Later reads of a number, a bool, a string, or an array or struct of
// those don't allocate. These reads may allocate every time:
//
//   - A type that holds a slice, a map, a pointer or an interface, as time.Time does.
//     It is converted anew, so that no caller can change another's value.
//   - A bound variable that the game has assigned to, read as a type other than its own.
//   - A read that warns: of a bad value, or of a name that is unknown, former or in
//     another letter case.
package bag
