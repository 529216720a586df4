package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"google.golang.org/protobuf/encoding/protodelim"

	"github.com/cairn/cairn/explorer/internal/play"
	"github.com/cairn/cairn/explorer/internal/session"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/explorer/internal/view"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/internal/grid"
	"github.com/cairn/cairn/plugins/sdk"
)

const playHelp = `Type an action, and then any arguments: a JSON object, or just the value of the only one.
  /actions    what the domain takes, and what it offers here
  /cues       the cues of the last turn, as players and helpers get them
  /briefing   what a player is told now
  /done       end the run as done
  /respawn    end the run, and begin the next at the spawn point
  /quit       end the session; so does Ctrl-D`

const mostOffersShown = 20

// console is the person's side of `cairn play`. It answers the player's requests, and watches the session.
type console struct {
	*progress
	app    *app
	folder string
	lines  <-chan string
	quit   func()

	ground *sdk.Ground
	latest *sdk.Observation
	framed bool

	speaking sync.Mutex
	// heard is what has been shown already of the next turn's text.
	heard string
}

func typedLines(in io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(in); scanner.Scan(); {
			lines <- strings.TrimSpace(strings.ToValidUTF8(scanner.Text(), ""))
		}
	}()
	return lines
}

func (c *console) Began(start session.Start) {
	c.Say(fmt.Sprintf("Playing %s with seed %d. /help lists the commands.", groundText(c.plan), start.Session.Seed))
}

func (c *console) Lived(*store.Run, []*sdk.Turn, *sdk.Map) {}

// Stored keeps quiet unless something went wrong: by now the person is typing in the next run.
func (c *console) Stored(run store.Run) {
	if run.Outcome() == sdk.Fault || len(view.Troubles(&run)) > 0 {
		c.progress.Stored(run)
	}
}

func (c *console) Heard(text string) {
	c.print(text)
	c.speaking.Lock()
	defer c.speaking.Unlock()
	c.heard += text + "\n"
}

func (c *console) print(text string) {
	c.speaking.Lock()
	defer c.speaking.Unlock()
	c.app.hang(c.app.stdout, "", strings.TrimRight(text, "\n"))
}

// serve answers the player's requests, one to a connection, until the listener is closed.
func (c *console) serve(ctx context.Context, listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		req := &sdk.ChooseRequest{}
		if (protodelim.UnmarshalOptions{MaxSize: sdk.MaxMessage}).UnmarshalFrom(bufio.NewReader(conn), req) == nil {
			_, _ = protodelim.MarshalTo(conn, c.choose(ctx, req)) // If it fails, the player's call does.
		}
		_ = conn.Close()
	}
}

func (c *console) choose(ctx context.Context, req *sdk.ChooseRequest) *sdk.ChooseResponse {
	if o := req.Opening; o != nil && ctx.Err() == nil {
		if c.ground == nil && o.Ground.GetAbout() != "" {
			c.print(o.Ground.About)
		}
		c.ground, c.latest = o.Ground, nil
		c.print(fmt.Sprintf("\n== Run %d", o.Run))
	}
	for _, t := range req.Turns {
		c.show(t)
	}
	for _, line := range req.Coaching {
		c.print("coach: " + line)
	}
	for !req.Over && ctx.Err() == nil {
		fmt.Fprint(c.app.stdout, "> ")
		select {
		case <-ctx.Done():
		case line, open := <-c.lines:
			if !open {
				line = "/quit"
			}
			if !open || columns(c.app.stdout) == 0 {
				c.print(line)
			}
			if choice := c.obey(line, req.Briefing); choice != nil {
				return choice
			}
		}
	}
	// An empty report chooses nothing, and lets the root see that the session is over.
	return &sdk.ChooseResponse{Report: &sdk.Report{}}
}

func (c *console) show(t *sdk.Turn) {
	o := t.Observation
	if t.Actor == sdk.ByDomain {
		c.print("(the domain goes on: " + sdk.Line(t.Action) + ")")
	}
	c.speaking.Lock()
	text := strings.TrimPrefix(o.Text, c.heard)
	c.heard = ""
	c.speaking.Unlock()
	if text != "" {
		c.print(text)
	}
	if o.GetScore() != c.latest.GetScore() {
		c.print("Score: " + scoreText(o.Score))
	}
	if len(o.Images) > 0 {
		c.saveFrame(o.Images[0])
	}
	if g := grid.Last(o.Board); g != nil {
		c.print(g.Text(g.Bounds()))
	}
	if o.Outcome != sdk.GoesOn {
		c.print(strings.TrimSuffix(fmt.Sprintf("The run is over (%s): %s", store.Word(o.Outcome), o.Reason), ": "))
	}
	c.latest = o
}

func (c *console) saveFrame(image *sdk.Image) {
	path := filepath.Join(c.folder, "frame"+map[string]string{"image/png": ".png", "image/jpeg": ".jpg"}[image.MediaType])
	if os.WriteFile(path, image.Data, 0o600) == nil && !c.framed {
		c.framed = true
		c.print("(The latest frame is always in " + path + ".)")
	}
}

// obey takes a typed line. It returns nil unless that is a choice.
func (c *console) obey(line string, briefing *sdk.Briefing) *sdk.ChooseResponse {
	switch line {
	case "":
	case "/help":
		c.print(playHelp)
	case "/actions":
		c.print(c.actions())
	case "/cues":
		c.print(cuesText(c.latest))
	case "/briefing":
		c.print(briefing.GetText())
	case "/done":
		return &sdk.ChooseResponse{Ending: &sdk.Ending{Outcome: sdk.Done, Reason: "the person said so"}}
	case "/respawn":
		return &sdk.ChooseResponse{Ending: &sdk.Ending{Outcome: sdk.Restarted, Reason: "the person asked for the spawn point"}, Respawn: true}
	case "/quit":
		c.quit()
	default:
		if !strings.HasPrefix(line, "/") || strings.HasPrefix(line, "//") {
			action, _ := play.ParseAction(c.ground, strings.TrimPrefix(line, "/")) // The domain has the last word.
			return &sdk.ChooseResponse{Steps: []*sdk.Step{{Action: action, Sparing: true}}}
		}
		c.print("There is no such command; /help lists them. To send a line that begins with /, double it.")
	}
	return nil
}

func (c *console) actions() string {
	var lines []string
	for _, spec := range c.ground.GetActions() {
		lines = append(lines, strings.TrimRight(fmt.Sprintf("%-12s %s %s", spec.Name, spec.Description, spec.Schema), " "))
	}
	if c.ground.GetFreeText() {
		lines = append(lines, "Any line of text is an action.")
	}
	offers := display.Some(play.Likeliest(c.latest.GetOffers()), mostOffersShown, ", ")
	return strings.Join(append(lines, "Offered: "+cmp.Or(offers, "nothing")+"."), "\n")
}
