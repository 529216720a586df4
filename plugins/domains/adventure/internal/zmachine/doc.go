// Package zmachine plays Z-machine stories of versions 3, 4, 5 and 8, as the
// Z-Machine Standard 1.1 describes them, for a program instead of a terminal.
//
// A [Story] is a loaded file. A [Machine] is one play of it: [Story.Start] and
// [Machine.Send] each run until the story wants input, and return the [Screen]
// that it drew meanwhile. The seed and the input decide all output.
//
// A story reaches nothing outside its machine. Saving, restoring, transcripts
// and command files fail in the way the story expects; undo, timed input,
// sound, colour and the mouse are reported as unavailable. A story that breaks
// the machine's rules, or never asks for input, ends in an error. Misuse of
// object 0 is forgiven, because published stories are full of it.
//
// The score and the room's title are read from the status line and from global
// variables, never from the main window, where a player's words can be echoed.
//
// Code in read-only memory is decoded once, into a graph of instructions that
// all machines of a story share (decode.go). The loop in run.go walks it.
package zmachine
