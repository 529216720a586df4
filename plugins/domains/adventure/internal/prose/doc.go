// Package prose reads what a text adventure prints, and works out an observation's cues from it.
//
// A game hands over a [Page] for each command. The [Reader] finds in it a view (the room's title,
// description, things and ways out) and a reply (what the command did), follows what is carried,
// and ranks the commands worth trying next. Where a page leaves a cue open, the reader asks for
// a chore: a look, an inventory or an answer, which is typed as a turn of its own.
//
// It knows English and the habits of adventure parsers, and no game. What it finds out about a
// world (words that the parser lacks, nouns that are there, stock replies, what chores showed) is
// its lore, and lives in the plugin's memory.
package prose
