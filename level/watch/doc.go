// Package watch reloads a level when its files change on disk.
//
// A [Watcher] listens in the background, but touches the level only in [Watcher.Poll], which the
// game calls from its own loop. Poll calls [level.Level.Reload], so pointers to objects stay
// valid and the game's changes to them are kept. If a file is broken, the level stays as it was.
//
// It follows every file of the level, through symbolic links too, and notices the
// arrival of one that was missing or that is found by its name, such as templates.yaml
// or a grid's legend. It waits until an editor has
// finished, whether that saves in place, in several writes or by renaming. The
// level's own saves cause no reload.
//
// Where the system sends no notice, as on a network drive or when a whole folder
// is swapped, a change is found within a few seconds by the file's size and time.
package watch
