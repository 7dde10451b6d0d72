// Package console reaches any property of a level by typed commands, such as
// "set crate1.density 2". It does no input or output: a game passes each line of
// its own console to [Console.Exec], and shows the text that comes back.
//
// Changes are edits of the level's blueprint: they can be undone, they survive a
// reset, and "save" writes them without what play has done. The command "help"
// lists all the others, and [Console.Complete] serves a Tab key.
package console
