// Package inspector shows a level in a web page, where a designer can tune any
// property of a running game, and offers the same to programs as a JSON API.
//
// Make an [Inspector] with [New], give it an address with [Inspector.Listen] or
// mount it in a server of your own, and call [Inspector.Poll] once a frame.
// The level is touched only inside Poll, so the game needs no locks.
//
// Changes go into the level's blueprint, which is the level as designed, apart from what the
// running game has changed. So they can be undone and survive a reset, and Save writes them
// without the game's changes.
//
// Unsaved edits are kept in a journal in the user's cache folder, and come back when the game
// next runs; see [Options.Journal].
//
// The page is embedded in the program, and fetches nothing from elsewhere. To keep other web
// pages out, a request must have the random token that is in the inspector's URL, name a known
// host (see [Options.Hosts]), and come from no other origin.
package inspector
