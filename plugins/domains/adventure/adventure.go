// Package adventure is the domain of text adventures: Z-machine stories, terminal games that a
// playbook describes, and generated caves. One reader turns the prose of all three into cues.
package adventure

import (
	"context"
	"errors"

	"github.com/cairn/cairn/plugins/domains/adventure/internal/prose"
	"github.com/cairn/cairn/plugins/sdk"
)

// game is one of the kinds of ground. Its errors are faults of this plugin or of the machine;
// whatever goes wrong inside the game is a page's outcome.
type game interface {
	// start ends any play that is going on, and begins another.
	start(ctx context.Context, seed uint64) (*prose.Page, error)
	send(ctx context.Context, line string) (*prose.Page, error)
	unseen() *sdk.Unseen
	close() error
}

// ground is a game with what is said of it.
type ground struct {
	game
	world      string
	repeatable bool
	dialect    prose.Dialect
	priors     *prose.Priors
}

type domain struct {
	ground *ground
	reader *prose.Reader
	// living says that a game has begun and not ended.
	living bool
	// chore is the action last given as a reply's Then.
	chore *sdk.Action
}

// New returns the adventure domain. It is also an [sdk.Loader], an [sdk.Sparer] and an [io.Closer].
func New() sdk.Domain { return &domain{} }

func (d *domain) Describe(_ context.Context, s *sdk.Settings) (*sdk.Ground, error) {
	described := &sdk.Ground{FreeText: true, SettingsSchema: settingsSchema}
	g, err := groundFor(s)
	if err != nil {
		return described, err
	}
	d.ground, d.reader = g, prose.NewReader(g.dialect, g.priors, sdk.NewState().Memory)
	directions := "north, southeast, up"
	if g.dialect.Relative {
		directions = "ahead, back, left, right, up"
	}
	described.About = "This is a text adventure. Type one short command a turn: a direction (" + directions + "), " +
		"or a verb with its object (take lamp, open door, examine sign). " +
		"The game knows few words, so use those that it uses. Undo, restart, save and restore are refused. " +
		"What you carry is listed only while it is known; `inventory` tells it. Explore, stay alive, and raise the score."
	described.World, described.Repeatable = g.world, g.repeatable
	described.Handling = &sdk.Handling{Leave: "drop _", Take: "take _"}
	return described, nil
}

func (d *domain) Load(state *sdk.State) {
	if d.reader != nil {
		d.reader.Load(state.Memory)
	}
}

func (d *domain) Start(ctx context.Context, req *sdk.StartRequest) (*sdk.Reply, error) {
	if d.ground == nil {
		return nil, errors.New("there is no game to start: Describe has not accepted any settings")
	}
	if req.GetCarryOn() && d.living {
		o := d.reader.Resume("", sdk.EffectUnknown)
		o.Text = "You carry on from where you stood.\n\n" + d.reader.Surroundings()
		d.chore = nil
		return &sdk.Reply{Observation: o, Offers: d.reader.Offers, Unseen: d.ground.unseen(), CarriedOn: true}, nil
	}
	d.living = false
	page, err := d.ground.start(ctx, req.GetSeed())
	if err != nil {
		return nil, err
	}
	if _, story := d.ground.game.(*storyGame); story && req.GetSparing() && page.Title == "" {
		// A story with no status line keeps its own rules, and may count any command as a turn.
		return d.reply(d.reader.BeginSparingly(page, req.GetSeed())), nil
	}
	return d.reply(d.reader.Begin(page, req.GetSeed())), nil
}

const metaRefusal = "[Not typed: a run can't restart, restore, save, undo or quit the game, or shorten its descriptions.]"

func (d *domain) Act(ctx context.Context, action *sdk.Action) (*sdk.Reply, error) {
	return d.act(ctx, action, false)
}

func (d *domain) ActSparingly(ctx context.Context, action *sdk.Action) (*sdk.Reply, error) {
	return d.act(ctx, action, true)
}

func (d *domain) act(ctx context.Context, action *sdk.Action, sparing bool) (*sdk.Reply, error) {
	if !d.living {
		return nil, errors.New("no game is going on: call Start first")
	}
	if action != nil && action == d.chore {
		return d.typed(ctx, action.Name, d.reader.ReadChore)
	}
	line := prose.Clean(sdk.Line(action))
	story, browsing := d.ground.game.(*storyGame)
	if browsing = browsing && sparing; browsing {
		if opener, ok := story.takesAsKey(line); ok {
			return d.browse(story, opener, line), nil
		}
	}
	if prose.Meta(line) {
		return d.aside(metaRefusal, sdk.EffectNone), nil
	}
	d.reader.Spare(sparing)
	if browsing {
		return d.browse(story, line, d.reader.Spell(line)), nil
	}
	return d.typed(ctx, d.reader.Spell(line), func(page *prose.Page) *sdk.Observation { return d.reader.Read(line, page) })
}

// typed sends the game a line, and has its page read.
func (d *domain) typed(ctx context.Context, line string, read func(*prose.Page) *sdk.Observation) (*sdk.Reply, error) {
	page, err := d.ground.send(ctx, line)
	if err != nil {
		d.living = false
		return nil, err
	}
	return d.reply(read(page)), nil
}

// browse types for a command, or for the menu that it has opened. The reader gets only the page after that menu.
func (d *domain) browse(story *storyGame, command, typed string) *sdk.Reply {
	page := story.browse(typed)
	if story.menu != nil {
		return d.aside(page.Text+menuHelp, sdk.EffectShown)
	}
	return d.reply(d.reader.Read(command, page))
}

// aside is a reply that leaves the cues as they stand.
func (d *domain) aside(text string, effect sdk.Effect) *sdk.Reply {
	return &sdk.Reply{Observation: d.reader.Resume(text, effect), Offers: d.reader.Offers, Unseen: d.ground.unseen()}
}

func (d *domain) reply(o *sdk.Observation) *sdk.Reply {
	d.living, d.chore = o.Outcome == sdk.GoesOn, nil
	if line := d.reader.Chore(); line != "" {
		d.chore = &sdk.Action{Name: line}
	}
	reply := &sdk.Reply{Observation: o, Unseen: d.ground.unseen(), Then: d.chore}
	if d.living {
		reply.Offers = d.reader.Offers
	}
	return reply
}

func (d *domain) Close() error {
	if d.ground == nil {
		return nil
	}
	return d.ground.close()
}
