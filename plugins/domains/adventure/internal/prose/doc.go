// Package prose reads what a text adventure prints, and works out an observation's cues from it.
// It knows English and the habits of adventure parsers, and no game. It reads no object tree or
// dictionary.
//
// # Reading
//
// A game hands over a [Page] for each command. The [Reader] finds in it a view (view.go), which is
// the room's title, description, things and ways out, and a reply (reply.go), which tells what the
// command did. Later paragraphs are events (events.go), unless they come again and again as the
// weather does.
//
// A reply is judged (effect.go) by its wording and its company. One said alike of different things is
// stock, and one that comes again when its command is repeated, with the room unchanged, is a quip.
// Neither is a change. An unusual refusal can still be read as a change, and a change that is told
// without a verb of action as a refusal.
//
// Where a page leaves a cue open, the reader asks for a chore (chores.go), which is a turn of its own:
// a look after an event, an inventory when the load may have changed or a thing is first taken by a
// name that no list gave, and "score" in a story that shows none (score.go). What a chore showed is
// remembered, so the same reply doesn't cost a second one. A theft and a change in the score are
// always asked about again, since they may not go the same way twice. [Reader.Spare] leaves out
// those that take the game's time, which would spoil a player's timed puzzles.
//
// # Offering
//
// The genre's [Priors] are data (priors.yaml): forms of command with blanks, and a rank for each kind
// and state of the things that fill them (rules.go). A noun of the text is first only examined, which
// shows whether the parser knows it. Once it is confirmed, every form is tried on it (candidates.go).
//
// The game's own words add to those. A sentence such as "You have to open the stable door first"
// gives a whole command (hints.go), and a word in quotation marks, in capitals or at the end of a
// sign is typed and said (clues.go). When the parser asks which thing was meant, the shared word
// gives way to the names that it lists; when it asks for a second object, each carried thing is
// offered; a menu offers its numbers (questions.go). Rare verbs are typed once, alone, and those
// that the parser knows are then tried on things (verbs.go), since an author seldom adds a verb that
// the game doesn't need.
//
// A room can have thousands of long shots. The best of those that are untried there are offered,
// with the best that got a reply of their own (offers.go). Those that got a stock reply return when
// the untried run out, a form with a long run of stock replies sinks, as does the trying of
// carried things on one that has rebuffed several, and a verb that did just what another does to the
// same thing is left out. No offer answers a riddle, works out a number or follows written directions.
//
// # Memory
//
// What the reader finds out about a world is its lore (lore.go), and lives in the plugin's memory:
// the words that the parser lacks, the nouns that are or aren't in each scene, stock replies, hints,
// the long shots tried, and what chores showed.
package prose
