// Package reflector is the helper that writes the notebook: lessons as lived, and one thing to try.
//
// By rules, it reads a run as steps of a life, and keeps in its memory a finding for each thing
// that may be worth knowing. A finding gathers evidence over runs, and is worded as a lesson once
// the evidence allows. With a model, it then puts the run to that model (question.go), whose lessons
// are added to the rules' (learn.go).
//
// # The rules
//
// They read only cues, actions and the map. They quote a domain's replies and compare their words, and never
// interpret them. They write lessons on deaths, dangerous places, darkness and light, gains and losses of
// points, shut ways, needed and lost things, one-way passages, and a build's attempts. To call an action fatal
// and advise against it takes two deaths, no survival, and last words that haven't mostly followed other actions
// elsewhere, as a timer's or a wanderer's do. Short of that, a lesson says only what a death came after. A gain is retired when it
// fails in three lives running with nothing lacking. What every step earns or costs is no lesson.
//
// Only a deed of the present life can be a cause. A success rules out every deed that wasn't done before it,
// and a failure shows that one of those that it lacked is needed. So a way that was never found shut has no
// lesson. Among the deeds left, the rules prefer those done at that place, those on a thing that the refusal
// names, and those that changed the ground. A player that always replays the same useless deed keeps it among
// the candidates. So a preference proves nothing: a way is said to be shut until a deed only if the refusal
// names that deed's thing, or if two runs leave no other. Once the preferred deeds are ruled out, the lesson is
// retired. A reply that has refused all sorts of action tells nothing of a way. Evidence is kept for at most
// 2,000 lessons.
//
// The thing to try stands until it has been tried, or for three runs. It is the first of: the best run's next
// step from where this run parted from it; a way that was seen and never taken; a blocked way with a refusal of
// its own; a way back that is only a guess.
//
// # A model
//
// It is given every turn whole if all fit. Otherwise it gets, in this order of choice: the start and the end,
// events, deeds, the three turns before each event, new replies, and refusals. A question leaves a third of the
// context for the answer, or 32,000 tokens if that is less.
//
// No lesson of a model's is dropped for want of evidence: one that cites no lived turn is kept as a guess. A
// later run may confirm it, and the model may replace or retire its own. One that names a place stays in this
// world. The notebook keeps 1,000, after which each new one replaces the lightest.
//
// The short form shows an excerpt of 4,000 bytes, and asks for three lessons of one turn each. There a lesson
// stays a guess if it gives a number that the turn didn't show, or doesn't keep to that turn's words.
package reflector
