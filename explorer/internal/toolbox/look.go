package toolbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/play"
	"github.com/cairn/cairn/explorer/internal/play/briefing"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/explorer/internal/view/mapview"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

// standing is how things stand, for a program.
type standing struct {
	Run  uint32 `json:"run"`
	Turn uint32 `json:"turn"`
	// Place is its name on the map.
	Place string `json:"place"`
	Score *int64 `json:"score"`
	// ScoreUnsure says that it is the last that the world told, and may have moved since.
	ScoreUnsure bool `json:"score_unsure,omitempty"`
	// Carried is nil when it isn't known.
	Carried []string `json:"carried"`
	// Offers are the actions that the domain thinks worth trying, the likeliest first.
	Offers []string `json:"offers"`
	// Outcome is empty while the run goes on.
	Outcome string `json:"outcome"`
	boardState
}

func (b *Box) standing() standing {
	if b.run == nil {
		return standing{Run: b.now.run, Turn: b.now.turn, Place: b.placeName(b.now.place), Score: new(b.now.score), Outcome: store.Word(sdk.Stopped)}
	}
	o := b.run.Latest().Observation
	s := standing{
		Run: b.now.run, Turn: b.now.turn, Place: cmp.Or(b.placeName(b.now.place), o.Scene.GetTitle()),
		Score: o.Score, ScoreUnsure: o.ScoreUnsure, Offers: play.Likeliest(b.run.Offers()),
	}
	if !o.CarriedUnsure {
		s.Carried = append([]string{}, o.Carried...)
	}
	s.boardState = b.boardState()
	if b.bare() {
		s.Offers, s.Figures = []string{}, nil
	}
	if end := b.run.Ending(); end != nil {
		s.Outcome = store.Word(end.Outcome)
	}
	return s
}

type lookReply struct {
	standing
	Text     string `json:"text"`
	Briefing string `json:"briefing"`
	About    string `json:"about"`
	// Actions are all that the domain takes, unless it takes free text.
	Actions  []*sdk.ActionSpec `json:"actions"`
	FreeText bool              `json:"free_text"`
	// Repeatable says that the same seed and actions give the same replies.
	Repeatable bool `json:"repeatable"`
}

func look(c *call, _ struct{}) (*lookReply, error) {
	b, ground := c.box, c.box.env.Slots.Ground
	if b.run != nil && b.run.Ending() != nil {
		c.wrapUp()
	}
	if _, err := b.begin(true); err != nil {
		return nil, err
	}
	c.tell(ground.About)
	for _, rule := range b.env.Plan.Playbook.Rules {
		c.tell("- " + rule)
	}
	c.tellActions()
	c.tellRecords()
	reply := &lookReply{About: ground.About, Actions: append([]*sdk.ActionSpec{}, ground.Actions...), FreeText: ground.FreeText, Repeatable: ground.Repeatable}
	reply.Text, reply.Briefing = c.showAfresh(false)
	reply.standing = b.standing()
	return reply, nil
}

// showAfresh tells the latest turn and the whole briefing, as to an agent that remembers nothing.
// After a run's summary it repeats neither that, nor an opening that the agent has read.
func (c *call) showAfresh(afterSummary bool) (text, whole string) {
	b := c.box
	clear(b.told)
	b.read.forget()
	b.carried, b.shownGrid = nil, nil
	read := afterSummary && b.latest.Observation.Text == b.opening && b.run.Latest().Observation.Scene.GetDescription() != ""
	if b.latest.Action == nil {
		b.opening = b.latest.Observation.Text
	}
	c.lines = append(c.lines, "")
	text = b.latest.Observation.Text
	if !read {
		c.tell(b.latestText())
	}
	scene := b.run.Latest().Observation.Scene
	if shown := display.OneLine(scene.GetDescription()); !strings.Contains(display.OneLine(c.lines[len(c.lines)-1]), shown) {
		c.say("Here: %s", shown)
	}
	c.tellStatus()
	if b.bare() {
		return text, ""
	}
	b.run.Coaching()
	whole = b.run.Briefing().Text
	lines := slices.DeleteFunc(strings.Split(whole, "\n"), func(line string) bool {
		return afterSummary && b.ended != nil && strings.HasPrefix(line, briefing.LastRun)
	})
	c.tell(strings.Join(lines, "\n"))
	for _, l := range b.run.Needed() {
		b.told[l.Text] = strings.Contains(whole, l.Text)
	}
	return text, whole
}

// tellRecords says what earlier runs have left, and whether they can be replayed.
func (c *call) tellRecords() {
	b := c.box
	if b.bare() {
		return
	}
	if b.env.Known.Last != nil {
		c.say("Earlier runs have left %s and %s.", counted(b.world().Len(), "place"), counted(b.env.Known.Lessons(), "lesson"))
	}
	// If the records can't be read, the call that needs them says so.
	if best, err := b.bestMoment(); err == nil && best.score > b.now.score {
		if past, _ := b.trail(best); past.repeatable {
			c.say("The best score from which play can go on is %d; `go best` replays it in %s.", best.score, counted(len(past.steps), "turn"))
		} else {
			c.say("The best score yet is %d%s.", best.score, b.at(past.place))
		}
	}
	if b.kit.has("go") && b.onOpenGround() {
		c.tell("`go PLACE` walks for you, also to a place that has only been seen. It steers clear of drops and times its way past enemies, but can still fall or be hit. " +
			"The map has only what you have faced, so where it shows no way on, turn all round, or act `go unexplored *20 => NAME` until a place of that name comes into view.")
	}
	if !b.repeatable() {
		c.tell("This world doesn't repeat itself, so moments can't be replayed.")
	}
}

// tellStatus gives the place, the score and the moment, with the latest frame, and what is carried if that has changed.
func (c *call) tellStatus() {
	b, s := c.box, c.box.standing()
	parts := []string{s.Place, "moment " + b.now.String()}
	if b.bare() {
		parts = parts[:1]
	}
	if s.Score != nil && s.ScoreUnsure {
		parts = slices.Insert(parts, 1, fmt.Sprintf("score %d when last told", *s.Score))
	} else if s.Score != nil {
		parts = slices.Insert(parts, 1, fmt.Sprint("score ", *s.Score))
	}
	if b.limitsTurns() {
		parts = append(parts, counted(b.turnsLeft(), "turn")+" left")
	}
	if b.env.Plan.Limits.Decisions > 0 {
		parts = append(parts, fmt.Sprint("calls left: ", b.env.Meter.DecisionsLeft()-1))
	}
	if change := carriedChange(b.carried, s.Carried); change != "" && s.Carried != nil {
		parts = append(parts, change)
	}
	b.carried = s.Carried
	b.reportThings(s.Carried)
	c.say("[%s]", strings.TrimPrefix(strings.Join(parts, " | "), " | "))
	if b.run == nil {
		return
	}
	for _, image := range b.run.Latest().Observation.Images {
		c.images = append(c.images, Image{MediaType: image.MediaType, Data: image.Data})
	}
	c.tellBoard()
}

// tellSurroundings follows an action with the status and with what is new to the agent: the ways and
// the lessons of a place that it has come to, and the coach's words.
func (c *call) tellSurroundings(moved bool) {
	b := c.box
	c.tellStatus()
	if b.run == nil || b.run.Ending() != nil || b.bare() {
		return
	}
	here := b.world().Place(b.now.place)
	if pose := b.run.Latest().Pose; pose != nil {
		c.tell(briefing.OpenGround(b.world(), pose, c.led))
	} else if moved && here != nil && !b.onBoard() {
		if ways := mapview.Briefly(b.world(), b.waysFor(b.read.refusals))(here.Id); ways != "" {
			c.tell("Ways: " + ways)
		}
		if warned := []string{"maze"}; (here.Unsure || here.Vague) && !b.hasReported(warned) {
			b.report(warned)
			c.tell("The map can't yet tell these places apart, so one may have several numbers. Dropping things in them helps it.")
		}
	}
	c.tellLessons()
	for _, line := range b.run.Coaching() {
		c.tell("The coach says: " + line)
	}
}
