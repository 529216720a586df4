package model_test

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/playbooks"
	"github.com/cairn/cairn/plugins/players/model"
	"github.com/cairn/cairn/plugins/sdk"
)

var (
	freeText = &sdk.Ground{About: "A story.", FreeText: true}
	listed   = &sdk.Ground{About: "A robot.", Actions: []*sdk.ActionSpec{
		{Name: "wait", Description: "Does nothing."},
		{Name: "turn", Description: "Turns.", Schema: `{"type":"object"}`},
	}}
)

type table struct {
	tb      testing.TB
	player  sdk.Player
	opening *sdk.Opening
	turn    uint32
}

// sit starts a player in the Hall, from which walked edges lead to a Maze, a Kitchen and another Maze.
func sit(tb testing.TB, ground *sdk.Ground) *table {
	file, err := playbooks.Files.ReadFile("prompts/player.md")
	if err != nil {
		tb.Fatal(err)
	}
	state := sdk.NewState()
	for i, name := range []string{"Hall", "Maze", "Kitchen", "Maze", "Island"} {
		state.Apply(sdk.Put(&sdk.Place{Id: fmt.Sprint(i), Name: name, Scenes: []*sdk.Scene{{Title: name}}}))
		if i < 3 {
			state.Apply(sdk.Put(&sdk.Edge{From: fmt.Sprint(i), To: fmt.Sprint(i + 1), Action: &sdk.Action{Name: "east"}, State: sdk.Walked}))
		}
	}
	player := model.New()
	player.(sdk.Loader).Load(state)
	return &table{tb: tb, player: player, opening: &sdk.Opening{Ground: ground, Rules: []string{"Be kind."}, HasModel: true, Prompt: string(file)}}
}

func (t *table) choose(req *sdk.ChooseRequest) *sdk.ChooseResponse {
	t.tb.Helper()
	req.Opening, t.opening = t.opening, nil
	if req.Briefing == nil {
		req.Briefing = &sdk.Briefing{Text: "The briefing.", Place: "0"}
	}
	resp, err := t.player.Choose(t.tb.Context(), req)
	if err != nil {
		t.tb.Fatal(err)
	}
	if _, err := proto.Marshal(resp); err != nil {
		t.tb.Fatal(err)
	}
	return resp
}

func (t *table) lived(action string, o *sdk.Observation) *sdk.ChooseRequest {
	t.turn++
	return &sdk.ChooseRequest{Turns: []*sdk.Turn{{Number: t.turn - 1, Actor: sdk.ByPlayer, Action: &sdk.Action{Name: action}, Observation: o}}}
}

func (t *table) reply(text string) string {
	t.choose(t.lived("look", &sdk.Observation{Text: "Hall"}))
	resp := t.choose(&sdk.ChooseRequest{Answer: &sdk.Answer{Text: text}})
	switch {
	case resp.Forfeit != "":
		return "forfeit: " + resp.Forfeit
	case resp.Ending != nil:
		return fmt.Sprintf("%v (%s) respawn=%v", resp.Ending.Outcome, resp.Ending.Reason, resp.Respawn)
	}
	var lines []string
	for _, s := range resp.Steps {
		lines = append(lines, strings.TrimSuffix(sdk.Line(s.Action)+" to "+s.GetTitle(), " to "))
	}
	return strings.Join(lines, "; ")
}

var replies = []struct {
	ground      *sdk.Ground
	reply, want string
}{
	{freeText, `{"why":"x","command":"open door"}`, "open door"},
	{freeText, "<think>{\"action\":\"no\"}</think>Sure:\n```json\n{\"action\": \"> north\"}\n```", "north"},
	{freeText, "```\nopen door\n```", "open door"},
	{freeText, `{"action":"walk to the kitchen"}`, "east to Maze; east to Kitchen"},
	{freeText, `{"action":"Go to Maze."}`, "east to Maze"},
	{freeText, `{"action":"go to sleep"}`, "go to sleep"},
	{freeText, `{"action":"walk to Island"}`, "forfeit: no route from here to Island"},
	{freeText, `{"action":"walk to Hall"}`, "forfeit: you are already at Hall"},
	{freeText, `{"why":"walls","action":"end run stuck"}`, "OUTCOME_STUCK (walls) respawn=true"},
	{freeText, `{"action":"End run: lost"}`, "OUTCOME_LOST () respawn=true"},
	{freeText, `{"action":"end the run as died"}`, "OUTCOME_DIED () respawn=true"},
	{freeText, `end run done`, "OUTCOME_DONE () respawn=false"},
	{freeText, `{"action":"end run limit"}`, "forfeit: \"end run limit\": a run ends as"},
	{freeText, "", "forfeit: "},
	{freeText, "I think that I would like to look around.\xff", "forfeit: "},
	{freeText, `{"action":"nor`, "forfeit: "},
	{freeText, `{"action":"north\nsouth"}`, "forfeit: an action is one short line"},
	{freeText, `{"why":"x"}`, `forfeit: the model's reply has no "command"`},
	{listed, `{"action":"Wait","arguments":{"a":1}}`, "wait"},
	{listed, `{"action":"turn","arguments":{"to":"<", "by":9007199254740993}}`, `turn {"by":9007199254740993,"to":"<"}`},
	{listed, `{"action":"turn","arguments":"{\"by\": 1}"}`, `turn {"by":1}`},
	{listed, `{"action":"turn {\"by\": 2}","arguments":{}}`, `turn {"by":2}`},
	{listed, `{"action":"turn","arguments":[1]}`, "forfeit: the arguments"},
	{listed, `{"action":"fly"}`, "forfeit: \"fly\" is none of the listed actions"},
	{listed, `{"action":"walk to Atlantis"}`, "forfeit: the map has no place"},
}

func TestReplies(t *testing.T) {
	for _, c := range replies {
		got := sit(t, c.ground).reply(c.reply)
		if got != c.want && (!strings.HasPrefix(c.want, "forfeit") || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%q gave %q, want %q", c.reply, got, c.want)
		}
	}
}

func FuzzReplies(f *testing.F) {
	for _, c := range replies {
		f.Add(c.reply, c.ground == listed)
	}
	f.Fuzz(func(t *testing.T, reply string, list bool) {
		if sit(t, map[bool]*sdk.Ground{true: listed, false: freeText}[list]).reply(reply) == "" {
			t.Error("the player chose nothing")
		}
	})
}

func TestThePromptIsBoundedAndCacheable(t *testing.T) {
	table := sit(t, freeText)
	var previous *sdk.Question
	longestEarly, slides := 0, 0
	for turn := range 5001 {
		q := table.choose(table.lived(fmt.Sprintf("try %04d", turn), &sdk.Observation{Text: strings.Repeat("word ", 2000), Effect: sdk.EffectNone})).Question
		text := q.Messages[0].Text
		if turn <= 50 {
			longestEarly = max(longestEarly, len(text))
		}
		if len(text) > longestEarly || !strings.Contains(text, "The briefing.") || !strings.Contains(text, fmt.Sprintf("> try %04d", turn)) {
			t.Fatalf("turn %d:\n%s", turn, text)
		}
		if turn > 1 {
			if q.Instructions != previous.Instructions {
				t.Fatalf("the instructions changed at turn %d", turn)
			}
			if history, _, _ := strings.Cut(previous.Messages[0].Text, "\nBriefing:"); !strings.HasPrefix(text, history) {
				slides++
			}
		}
		previous = q
	}
	if slides > 500 || longestEarly > 11000 {
		t.Errorf("the window slid %d times, and the message reached %d bytes", slides, longestEarly)
	}
}

func TestCoachAndGuardComeLast(t *testing.T) {
	table := sit(t, freeText)
	req := table.lived("look", &sdk.Observation{Text: "Hall"})
	req.Coaching, req.Briefing = []string{"Try the rug."}, &sdk.Briefing{Directive: "Take a new approach."}
	_, end, _ := strings.Cut(table.choose(req).Question.Messages[0].Text, "Latest turn:")
	if !strings.Contains(end, "IMPORTANT: Take a new approach.") || !strings.Contains(end, "THE COACH SAYS: Try the rug.") {
		t.Errorf("the prompt ends:%s", end)
	}
	for _, c := range []struct {
		reply string
		stays bool
	}{{"???", true}, {"move rug", false}} {
		table.choose(&sdk.ChooseRequest{Answer: &sdk.Answer{Text: c.reply}})
		if text := table.choose(table.lived("x", nil)).Question.Messages[0].Text; strings.Contains(text, "THE COACH") != c.stays {
			t.Errorf("after %q:\n%s", c.reply, text)
		}
	}
}

func TestOffersLeaveOutWhatDidNothing(t *testing.T) {
	table := sit(t, freeText)
	offers := []*sdk.Offer{{Action: &sdk.Action{Name: "sing"}, Rank: 0.1}, {Action: &sdk.Action{Name: "dig"}}}
	for _, c := range []struct {
		action string
		effect sdk.Effect
		want   string
	}{{"", sdk.EffectUnknown, "trying here: dig, sing\n"}, {"dig", sdk.EffectNone, "trying here: sing\n"}, {"take spade", sdk.EffectChanged, "trying here: dig, sing\n"}} {
		if text := table.choose(table.lived(c.action, &sdk.Observation{Effect: c.effect, Offers: offers})).Question.Messages[0].Text; !strings.Contains(text, c.want) {
			t.Errorf("after %q, want %q in:\n%s", c.action, c.want, text)
		}
	}
}

func TestAModelThatKeepsLosingTurnsMustChooseAnOffer(t *testing.T) {
	table := sit(t, freeText)
	table.choose(table.lived("", &sdk.Observation{Offers: []*sdk.Offer{{Action: &sdk.Action{Name: "dig"}}}}))
	for i, actor := range []sdk.Actor{sdk.ByRoot, sdk.ByRoot, sdk.ByPlayer} {
		req := table.lived("sing", &sdk.Observation{})
		req.Turns[0].Actor = actor
		q := table.choose(req).Question
		if strings.Contains(q.Schema, `"enum":["dig","end run stuck"]`) != (i == 1) || strings.Count(q.Messages[0].Text, "> sing") != 1 {
			t.Errorf("after %d turns: %v", i+1, q)
		}
	}
}

func TestListedActionsAndOnlyTheLatestImagesAreSent(t *testing.T) {
	table := sit(t, listed)
	table.choose(table.lived("", &sdk.Observation{Images: []*sdk.Image{{Data: []byte("old")}}}))
	q := table.choose(table.lived("wait", &sdk.Observation{Images: []*sdk.Image{{Data: []byte("new")}}})).Question
	if images := q.Messages[0].Images; len(images) != 1 || string(images[0].Data) != "new" {
		t.Errorf("images: %v", images)
	}
	if !strings.Contains(q.Instructions, `turn: Turns. Its arguments: {"type":"object"}`) || !strings.Contains(q.Schema, "arguments") || len(q.Tools) > 0 {
		t.Errorf("got %v", q)
	}
}

func TestWithoutAModelItSaysHowToMendTheLedger(t *testing.T) {
	_, err := model.New().Choose(t.Context(), &sdk.ChooseRequest{Opening: &sdk.Opening{}})
	if err == nil || !strings.Contains(err.Error(), "ledger") {
		t.Errorf("got %v", err)
	}
}
