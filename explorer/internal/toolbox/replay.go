package toolbox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/explorer/internal/play"
	"github.com/cairn/cairn/plugins/sdk"
)

// chosenByScout is the chooser of the turns that the scout explores with.
const chosenByScout = "scout"

var errForgotten = errors.New("each run of this session is to know nothing of the others; `go` to a place instead")

// moment is how things stood after a turn. One that is only named has just its run and turn.
type moment struct {
	run, turn uint32
	// age counts the turns since its life began.
	age   int
	place string
	score int64
}

func (m moment) String() string { return fmt.Sprintf("%d:%d", m.run, m.turn) }

// beats reports whether it has the higher score, or has the same sooner.
func (m moment) beats(other moment) bool {
	return m.score > other.score || m.score == other.score && m.age < other.age
}

func parseMoment(text string) (m moment, ok bool) {
	run, turn, _ := strings.Cut(text, ":")
	r, err1 := strconv.ParseUint(run, 10, 32)
	t, err2 := strconv.ParseUint(turn, 10, 32)
	return moment{run: uint32(r), turn: uint32(t)}, err1 == nil && err2 == nil
}

// repeatable reports whether the same actions from a new life lead to the same state.
func (b *Box) repeatable() bool {
	ground := b.env.Slots.Ground
	return ground.Repeatable && !ground.Live && !b.env.Plan.FreshSeeds && !b.env.Plan.Forget
}

// pastStep is a turn that reached the domain.
type pastStep struct {
	*sdk.Step
	// own says that the domain typed it for itself. It may not do so again, since it learns, and yet
	// the turn took the world's time.
	own bool
	// text is the reply that it got.
	text string
}

// stepsOf expects, after the last turn of each action, the title that was shown then.
func stepsOf(turns []*sdk.Turn) (steps []pastStep) {
	for i, t := range turns {
		if t.Actor != sdk.ByPlayer && t.Actor != sdk.ByDomain {
			continue
		}
		step := pastStep{Step: &sdk.Step{Action: t.Action, Sparing: true}, own: t.Actor == sdk.ByDomain, text: t.Observation.Text}
		if title := t.Observation.Scene.GetTitle(); title != "" && (i+1 == len(turns) || turns[i+1].Actor != sdk.ByDomain) {
			step.Title = &title
		}
		steps = append(steps, step)
	}
	return steps
}

// upTo cuts a run's turns after one of them, and after any of the domain's own that complete it.
func upTo(turns []*sdk.Turn, last uint32) []*sdk.Turn {
	end := int(last) + 1
	for end < len(turns) && turns[end].Actor == sdk.ByDomain {
		end++
	}
	return turns[:end]
}

// trail is all that a life did up to a moment.
type trail struct {
	steps []pastStep
	// place and score are where it led.
	place string
	score int64
	// repeatable says that it would lead there again.
	repeatable bool
}

func (t trail) opensWithChores() bool { return len(t.steps) > 0 && t.steps[0].own }

// trail reads a life back from the journal, through every run that it was carried on in.
func (b *Box) trail(to moment) (t trail, err error) {
	if to.run == 0 || to.run > b.env.Known.Runs() {
		return t, fmt.Errorf("there is no moment %s: the runs are 1 to %d", to, b.env.Known.Runs())
	}
	if b.env.Plan.Forget && (to.run != b.now.run || b.run == nil) {
		return t, errForgotten
	}
	t.repeatable = b.repeatable()
	for number, carriedOn := to.run, true; carriedOn && number > 0; number-- {
		played, err1 := b.storedTurns(number)
		record, err2 := b.env.Store.Run(number)
		if err := cmp.Or(err1, err2); err != nil {
			return t, err
		}
		if number == to.run && int(to.turn) >= len(played) {
			return t, fmt.Errorf("there is no moment %s: that run took %s", to, counted(record.Turns, "turn"))
		}
		if number == to.run {
			played = upTo(played, to.turn)
			if !record.Forget {
				t.place = played[len(played)-1].Place
			}
			t.score = played[len(played)-1].Observation.GetScore()
		}
		steps := stepsOf(played)
		t.steps = append(steps, t.steps...)
		t.repeatable = t.repeatable && record.Seed == b.env.Meter.Record.Seed
		carriedOn = record.CarriedOn
	}
	return t, nil
}

// bestMoment is the first at which the best run had its highest score, and was still going on.
func (b *Box) bestMoment() (best moment, err error) {
	if b.env.Plan.Forget {
		return best, errForgotten
	}
	if run := b.env.Known.Best(); run != nil {
		played, err := b.storedTurns(run.Number)
		if err != nil {
			return best, err
		}
		for _, last := range sdk.Groups(played) {
			if o := last.Observation; o.Outcome == sdk.GoesOn && (best.run == 0 || o.GetScore() > best.score) {
				best = moment{run: run.Number, turn: last.Number, score: o.GetScore()}
			}
		}
	}
	if b.peak.score >= best.score {
		best = b.peak
	}
	if best.score <= 0 {
		return best, errors.New("no run has scored yet; `scout` may find some points")
	}
	return best, nil
}

// storedTurns reads what was lived in a run, up to the turn just taken.
func (b *Box) storedTurns(run uint32) ([]*sdk.Turn, error) {
	if err := b.env.Store.Flush(); err != nil {
		return nil, err
	}
	played, err := b.env.Store.Turns(run)
	turns := make([]*sdk.Turn, len(played))
	for i, p := range played {
		turns[i] = p.Turn
	}
	return turns, err
}

// replay repeats a past life up to a moment: from where things stand if that is on its way, and
// otherwise from a new life. It says why it stopped short or came out otherwise, if it did.
func (c *call) replay(to moment) (stopped string, err error) {
	b := c.box
	past, err := b.trail(to)
	if err != nil {
		return "", err
	}
	rest, err := b.setOut(past, to)
	if err != nil {
		return "", err
	}
	for len(rest) > 0 {
		if stopped := c.goesOn(); stopped != "" {
			return stopped, nil
		}
		taken := b.during(func() {
			b.run.As(play.ChosenByGo, func() { b.run.Repeat(nextBatch(rest)) })
		})
		rest, _ = after(rest, taken)
		done := len(past.steps) - len(rest)
		c.progress(Progress{Done: done, Total: len(past.steps)})
		o := b.run.Latest().Observation
		if b.latest.Actor == sdk.ByRoot {
			return fmt.Sprintf("%q was not sent", sdk.Line(b.latest.Action)), nil
		} else if step := past.steps[max(done-1, 0)]; len(taken) > 0 && sdk.Surprised(step.Step, o) && o.Text != step.text {
			// The same words may be read as another title, by a domain that has learned since.
			return fmt.Sprintf("turn %d of %d (%q) led to %q, and to %q then; `search` with run %d gives that life's turns, to carry on by hand",
				done, len(past.steps), sdk.Line(b.latest.Action), o.Scene.GetTitle(), *step.Title, to.run), nil
		}
	}
	if b.now.score != past.score {
		return fmt.Sprintf("every action was repeated, but the score is %d, and was %d then", b.now.score, past.score), nil
	}
	return "", nil
}

// setOut gives the steps that remain of a past life, after beginning a new one unless the present is on its way.
func (b *Box) setOut(past trail, to moment) (rest []pastStep, err error) {
	present, err := b.trail(b.now)
	if err != nil {
		return nil, err
	}
	rest, onTheWay := after(past.steps, present.steps)
	// The domain's own turns take the world's time too. Only those that any new life would have are put up with.
	sparing := !past.opensWithChores()
	fresh := !sparing && !slices.ContainsFunc(present.steps, func(s pastStep) bool { return !s.own })
	onTheWay = onTheWay && (fresh || len(past.steps)-len(rest) == len(present.steps))
	onTheWay = onTheWay && b.run != nil && b.run.Ending() == nil
	if !onTheWay {
		rest = past.steps
	}
	if left := b.env.Meter.TurnsLeft(); int64(len(rest)) > left {
		return nil, fmt.Errorf("replaying moment %s takes %s, and the session has %d left; `go` to a place instead", to, counted(len(rest), "turn"), left)
	} else if onTheWay {
		return rest, nil
	}
	opening := b.during(func() { err = b.restart("the player went back to moment "+to.String(), sparing) })
	rest, _ = after(past.steps, opening)
	return rest, err
}

// nextBatch goes as far as a step that the domain then followed with turns of its own, and may again.
func nextBatch(steps []pastStep) (batch []*sdk.Step) {
	for i, step := range steps {
		if i == sdk.MostSteps || i > 0 && step.own {
			break
		}
		batch = append(batch, step.Step)
	}
	return batch
}

// after gives what is left of some steps once others have been taken, and whether those were their
// beginning. A turn that the domain has typed only this time is passed over.
func after(steps, taken []pastStep) (rest []pastStep, matched bool) {
	for _, step := range taken {
		switch same := len(steps) > 0 && proto.Equal(steps[0].Action, step.Action); {
		case same && (steps[0].own || !step.own):
			steps = steps[1:]
		case !step.own:
			return steps, false
		}
	}
	return steps, true
}
