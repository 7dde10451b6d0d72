// Package level loads, edits, saves and resets trees of objects, with no code
// for any class.
//
// In a level file an element is an object, its name is the class, and its
// attributes override the class's defaults and the template's values. A save
// changes only the bytes of what was changed.
//
// # Two states
//
// The blueprint is what was loaded. The current state is that plus whatever play
// has changed. Methods of [Level] and of its objects read and change the current
// state, and [Level.Reset] returns it to the blueprint. A designer's change is an
// [Edit], which goes into both, and [Blueprint.Save] writes it without the play.
//
// # By task
//
//   - Give a class a Go type: [Register], [Registry], [On].
//   - Get a level: [Load], [Open], [Read], [FromEtree], [New].
//   - Reach objects: [Level.Find], [Level.All], [Level.Children], [Ref].
//   - Play: [Level.Set], [Level.Spawn], [SpawnAs], [Level.Remove], [Level.Reset], [Level.Commit].
//   - A larger world: [Level.StreamOut], [Level.Bring], and package slot.
//   - Save: [Level.Save], [Level.WriteTo], [Level.Export], [Level.SaveGame].
//   - Edit, with undo: [Level.Blueprint].
//   - Follow changes: [Level.OnChange], [Level.Reload].
//   - Replicate: [Level.Broadcast] and [Level.Reply], or [Level.Update]; [Level.Apply].
//   - Find mistakes: [Level.Diagnostics], [Level.Check], [Options.Strict].
//   - Use files together: [Level.Catalogue], [Shared], [Options.Overlays].
//   - Read other formats: [Format].
//
// # Goroutines
//
// Any number of goroutines may read a level at once. Writing needs the level to
// itself. Saves, save games and updates count as writing; only [Level.WriteTo]
// and [Level.Export] of a level without bound fields, and without transient or
// streamed-out objects, don't.
package level
