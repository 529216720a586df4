package prose

import "github.com/cairn/cairn/plugins/sdk"

// What the lore knows of the score, for a world and for each event in it.
const (
	scoreShown = "shown" // the status line has it, at least after the first points
	scoreMoved = "+"
	scoreStood = "="
)

var wholeWorld = digestOf("world")

// askScore has a terminal game's own command for the score typed.
func (r *Reader) askScore() {
	if r.dialect.ScoreCommand != "" {
		r.ask(chore{r.dialect.ScoreCommand, plainChore})
	}
}

// watchScore asks a story that shows no score whether the latest turn has moved it. It asks after an
// event that is new, and after one that has moved it before, so the score is always the story's word.
func (r *Reader) watchScore(p *Page) {
	t := &r.latest
	if !r.dialect.TellsScore || p.Score != nil || r.lore.get(scores, wholeWorld) != "" {
		return
	}
	// A story that keeps no score in its status line may count the asking as a turn.
	if r.sparing && !p.ScoreMoved {
		r.unscored = r.unscored || t.effect == sdk.EffectMoved || t.effect == sdk.EffectChanged
		return
	}
	if r.lore.get(forms, digestOf("score")) != formWorks {
		r.unscored = r.unscored || p.ScoreMoved
		return
	}
	t.event = t.from.key.text(t.command.line).text(t.reply.text)
	if t.effect == sdk.EffectMoved {
		t.event = r.view.key
	}
	news := (t.effect == sdk.EffectMoved || t.effect == sdk.EffectChanged) && r.lore.get(scores, t.event) != scoreStood
	if news || p.ScoreMoved {
		r.ask(chore{"score", scoreChore})
	}
}

// readScore follows the story's answer to "score".
func (r *Reader) readScore(p *Page) {
	t := &r.latest
	r.lore.tally("score", p.Score != nil)
	if p.Score == nil || t.from == nowhere {
		return
	}
	if *p.Score == r.points() {
		if r.lore.get(scores, t.event) == "" {
			r.lore.set(scores, t.event, scoreStood)
		}
		return
	}
	r.lore.set(scores, t.event, scoreMoved)
	t.scored = *p.Score > r.points()
	r.prize(t.had)
	if t.effect != sdk.EffectMoved {
		t.effect = sdk.EffectChanged
	}
}
