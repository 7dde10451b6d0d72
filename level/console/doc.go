// Package console reaches any property of a level by typed commands, such as
// "set crate1.density 2". It does no input or output: a game passes each line of
// its own console to [Console.Exec], and shows the text that comes back.
//
// Changes go into the level's blueprint, which is the level as designed, apart from what the
// running game has changed. So they can be undone and survive a reset, and "save" writes them
// without the game's changes. The command "help" lists all the others, and [Console.Complete]
// completes a line for the Tab key.
package console
