package toolbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	usualScoutTurns = 2000
	mostScoutTurns  = 1_000_000
	// On open ground, the scout takes up to turnsToGetClear so as not to stop within enemyNear metres of an enemy.
	turnsToGetClear, enemyNear = 20, 4.5
)

type scoutInput struct {
	Turns *int   `json:"turns,omitempty" jsonschema:"How many it may take, with the way back unless your life is too long for that; by default 2000, or a quarter of those that the session has left"`
	Here  bool   `json:"here,omitempty" jsonschema:"Only from where you stand, with what you have. Otherwise it also begins new lives, wherever they promise most"`
	Why   string `json:"why,omitempty" jsonschema:"Your reason, in a short sentence, for whoever watches the replay"`
}

type scoutReply struct {
	standing
	Turns int `json:"turns"`
	// BestScore is the highest that the scout saw. It is null if the world shows no score.
	BestScore *int64 `json:"best_score"`
	Digest    string `json:"digest"`
}

// outing is the scout's time in charge.
type outing struct {
	call   *call
	budget int
	// returnsFree says that the way back doesn't count against the budget.
	returnsFree bool
	// began is how many turns the session had taken by then.
	began int64
	// start is where the agent handed over, and best where it is to be left: the highest score, soonest reached.
	start, best moment
	digest      *digest
	// had is what the agent carried, load is that of the life in hand, and bestLoad that at the best moment.
	had            []string
	load, bestLoad load
	// worked says that something had been done in the life that was handed over.
	worked bool
}

func scout(c *call, in scoutInput) (*scoutReply, error) {
	b := c.box
	turns := int(min(usualScoutTurns, b.turnsLeft()/4+1))
	if in.Turns != nil {
		turns = *in.Turns
	}
	if turns < 1 || turns > mostScoutTurns {
		return nil, fmt.Errorf("give 1 to %d turns, and not %d", mostScoutTurns, turns)
	}
	began := b.env.Meter.Record.Turns
	b.because(in.Why)
	c.scouting = true
	if err := c.open(false); err != nil {
		return nil, err
	}
	o := &outing{call: c, began: began, start: b.now, best: b.now, digest: newDigest(b)}
	o.had, o.worked = b.standing().Carried, len(b.done) > 0
	o.load.carried, o.bestLoad.carried = o.had, o.had
	o.budget = min(turns, o.spent()+int(b.turnsLeft()))
	// A number that was asked for is kept to, unless the agent's own life is too long to return to within it.
	o.returnsFree = !b.limitsTurns() && (in.Turns == nil || 2*o.start.age > turns)
	b.before, b.watch = b.now, o.see
	stopped := o.explore(in.Here)
	b.watch = nil
	explored := o.spent()
	whereNow := o.comeBack()
	if b.run != nil {
		b.reportThings(b.run.Latest().Observation.Carried)
	}

	reply := &scoutReply{Turns: o.spent(), BestScore: o.digest.bestScore}
	head := fmt.Sprintf("The scout took %s.", counted(reply.Turns, "turn"))
	if back := reply.Turns - explored; back > 0 && !b.onBoard() {
		head = fmt.Sprintf("The scout took %s, and %d to come back.", counted(explored, "turn"), back)
	}
	if stopped != "" && !o.won() {
		head += " It stopped early: " + stopped + "."
	}
	reply.Digest = strings.Join(slices.Concat([]string{head}, o.digest.lines(), []string{whereNow}), "\n")
	c.tell(reply.Digest)
	c.tellSurroundings(true)
	reply.standing = b.standing()
	return reply, nil
}

func (o *outing) spent() int { return int(o.call.box.env.Meter.Record.Turns - o.began) }

func (o *outing) won() bool {
	run := o.call.box.run
	return run != nil && run.Latest().Observation.Outcome == sdk.Done
}

func (o *outing) see(first, last *sdk.Turn) {
	b := o.call.box
	now := b.now
	o.digest.see(now, b.exchange())
	if first.Number == 0 && !b.run.Record.CarriedOn {
		o.load = load{anew: true}
	}
	o.load = o.load.after(b.exchange(), b.previous.place)
	if now.score > o.start.score && now.beats(o.best) && last.Observation.Outcome == sdk.GoesOn {
		o.best, o.bestLoad = now, o.load
	}
}

// left is how many turns the scout may yet explore for. It keeps back those of the way to the best
// moment, unless that would leave too few.
func (o *outing) left() int {
	left := o.budget - o.spent()
	if o.call.box.onBoard() {
		return left - min(o.budget-1, 1)
	}
	if b := o.call.box; b.onOpenGround() && !b.nearEnemy() {
		// The last few turns are only for getting clear of an enemy.
		return left - min(o.budget/10, turnsToGetClear)
	}
	if o.call.box.repeatable() && !o.returnsFree && !o.cannotReturn() {
		// A new life's opening may take a few turns of the domain's own.
		return left - o.best.age - min(o.budget/20, 8)
	}
	return left
}

// asGood reports whether the life in hand is so like the best moment that scarce turns are not to be spent on a replay.
func (o *outing) asGood() bool {
	b := o.call.box
	alive := b.run != nil && b.run.Ending() == nil
	return b.limitsTurns() && alive && b.now.score >= o.best.score && len(lacking(o.load.carried, o.bestLoad.carried)) == 0 &&
		o.load.anew == o.bestLoad.anew
}

// cannotReturn reports whether the way to the best moment would take too many of the turns, so that
// to begin a new life is to lose it.
func (o *outing) cannotReturn() bool {
	return o.call.box.repeatable() && !o.returnsFree && 2*o.best.age > o.budget
}

func (b *Box) nearEnemy() bool {
	return slices.ContainsFunc(b.world().Places(), func(p *sdk.Place) bool {
		_, distance := sdk.Toward(b.run.Latest().Pose, float64(p.Site.GetX()), float64(p.Site.GetY()))
		return p.Site.GetFeature() == sdk.FeatureEnemy && distance < enemyNear
	})
}

// explore lends play to the scout, over as many runs as it likes. It says why it stopped early, if it did.
func (o *outing) explore(here bool) (stopped string) {
	c, b := o.call, o.call.box
	// Of the runs that the session has left, one is in hand and one is kept for the agent.
	stays := func() bool { return here || b.env.Meter.RunsLeft() <= 2 || o.cannotReturn() }
	handover := &sdk.Handover{Here: stays()}
	// A scout that would rather begin a new life is sent on, for as long as that finds places.
	places := 0
	if handover.Here {
		places = b.world().Len()
	}
	for o.left() > 0 {
		if stopped := c.goesOn(); stopped != "" {
			if stays() && b.run != nil && b.run.Latest().Observation.Outcome == sdk.Died {
				return fmt.Sprintf("it died, after %q%s (%s)", sdk.Line(b.latest.Action), b.at(b.previous.place), b.now)
			} else if stays() || b.run == nil || b.run.Ending() == nil || b.run.Ending().Outcome == sdk.Done {
				return stopped
			}
			if b.finishRun().Turns == 0 {
				return stopped
			}
			if _, err := b.begin(false); err != nil {
				return err.Error()
			}
			continue
		}
		choice := b.scout.Lend(chosenByScout, handover, o.left())
		handover = nil
		o.digest.seeOffers(b.now, b.run.Offers())
		c.progress(Progress{Done: o.spent(), Total: o.budget})
		switch ending := choice.GetEnding(); {
		case ending == nil:
		case stays() && b.world().Len() > places:
			places, handover = b.world().Len(), &sdk.Handover{Here: true}
		case stays() && ending.Outcome == sdk.Restarted:
			return "little is left for it to try in this life"
		case stays():
			return "it won't go on from there (" + display.OneLine(ending.Reason) + ")"
		case b.run.Record.Turns == 0:
			return "it can't take a first step: " + display.OneLine(ending.Reason)
		default:
			b.run.Record.Respawn = choice.Respawn
			b.run.End(ending.Outcome, ending.Reason)
		}
	}
	return ""
}

// comeBack takes the player to the best moment if the turns allow, and says how things now stand.
func (o *outing) comeBack() string {
	c, b := o.call, o.call.box
	if o.won() {
		if !b.repeatable() || b.env.Slots.Ground.Exhaustible {
			return "It has finished the world."
		}
		return fmt.Sprintf("It has finished the world. `go %s` replays that life up to its last action.", b.previous)
	}
	if b.onBoard() {
		return o.restartLevel()
	}
	there := b.now == o.best
	if !there && !o.asGood() && b.repeatable() && (o.returnsFree || o.best.age <= o.budget-o.spent()) && c.ctx.Err() == nil {
		stopped, err := c.replay(o.best)
		there = stopped == "" && err == nil
	}
	return o.whereLeft(there)
}
