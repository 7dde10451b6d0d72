// Package inspector shows a level in a web page, where a designer can tune any
// property of a running game, and offers the same to programs as a JSON API.
//
// Make an [Inspector] with [New], give it an address with [Inspector.Listen] or
// mount it in a server of your own, and call [Inspector.Poll] once a frame.
// The level is touched only inside Poll, so the game needs no locks.
//
// Changes are edits of the level's blueprint: they can be undone, they survive a
// reset, and Save writes them without what play has done.
//
// Unsaved edits are journalled in the user's cache folder, and come back in the next
// run; see [Options.Journal].
//
// The page is embedded, and fetches nothing from elsewhere. Every request must
// carry the inspector's token, come to a known Host, and have no foreign Origin.
package inspector
