// Package level loads, edits, saves and resets trees of objects. No class needs
// code of its own for that.
//
// In a level file each element is an object, and the element's name is its class.
// Its attributes override the class's defaults and the values of its template, which
// is a named set of values that objects share. An <instance> element brings in the
// objects of another level file, which is then called a prefab. A save changes only
// the bytes of what was changed.
//
// Package bag reads and writes the properties of one object.
//
// # Two states
//
// A level has two states, so that a designer can tune a running game and save the
// tuning without the play. The blueprint is what was loaded, plus the designer's
// edits. The current state is the blueprint plus whatever the game has changed, which
// these pages call play.
//
// The methods of [Level] and of its objects read and change the current state, and
// [Level.Reset] returns it to the blueprint. An [Edit] changes both states, and
// [Blueprint.Save] writes the blueprint alone.
//
// # Loading
//
//   - Load a file: [Open] from disk, [Load] from an fs.FS, [Read] from a reader.
//   - Start from XML in memory, or from nothing: [FromEtree], [New].
//   - Give a class a Go type: [Register], or [RegisterIn] for a [Registry] of your own.
//   - Tell the engine of objects as they come and go: [On], [Options.Sinks].
//   - Apply a mod or a difficulty setting: [Options.Overlays].
//   - Parse the files that several levels use only once: [Shared].
//   - Read JSON, YAML, CSV, Tiled or LDtk: import that format's package, such as
//     level/tiled. For a format of your own, see [Format].
//
// # Finding objects
//
//   - By name or path: [Level.Find], [Level.FindAll]. [Level.Path] is the reverse.
//   - Walk the tree: [Level.All], [Level.Root], [Level.Children], [Level.Parent].
//   - Follow a property that names another object: [Ref], [ReadRef].
//   - Reach a file of shared objects, such as a game's items: [Level.Catalogue].
//   - Ask about an object: [Of], [Level.Info], [Level.Text].
//
// # Playing
//
//   - Read or change a value by its address: [Level.Get], [Level.Set], [Level.Unset].
//   - Add an object: [SpawnAs], or [Level.Spawn] with values as text. [SpawnTransient]
//     adds one that is never saved.
//   - Take an object out: [Level.Remove], or for a while [Level.StreamOut] and [Level.StreamIn].
//   - Take objects along from another level: [Level.Bring].
//   - Hear of changes: [Level.OnChange].
//   - Start again: [Level.Reset].
//   - Save and restore a player's progress: [Level.SaveGame], [Level.Restore]. Package
//     level/slot does that for a game of several levels.
//
// # Editing and saving
//
//   - Edit, with undo: [Blueprint.Edit], [Blueprint.Undo], [Blueprint.Redo].
//   - Save the edits: [Blueprint.Save]. [Blueprint.Pending] shows what it would write.
//   - Save the current state, play included: [Level.Save], [Level.SaveAs], [Level.WriteTo].
//   - Make the current state the blueprint: [Level.Commit].
//   - Write another format: [Level.Export].
//   - Take in files that have changed: [Level.Reload], or package level/watch.
//   - Resolve a conflict between a file and unsaved edits: [ConflictError], [Blueprint.Settle].
//   - Merge two people's versions of a file: [Merge].
//
// # Networking
//
//   - On the server: a [Peer] for each client, [Level.Broadcast], [Level.ApplyFrom], [Level.SetOwner].
//   - On a client: [Level.Apply], [Level.Reply].
//   - Keep track of versions yourself, without peers: [Level.Update], [Level.Apply].
//
// # Finding mistakes
//
//   - List the warnings so far: [Level.Diagnostics].
//   - Check every value and reference now: [Level.Check].
//   - Make warnings fail the load: [Options.Strict].
//   - Check all levels in the game's tests: package level/leveltest.
//
// # Goroutines
//
// Any number of goroutines may read a level at once. While one changes the level,
// no other may use it. Saves, save games and network updates count as changes.
//
// [Level.WriteTo] and [Level.Export] count as reads, unless the level has bound
// fields (see [bag.Bind]), transient objects or streamed-out objects.
package level
