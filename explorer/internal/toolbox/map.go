package toolbox

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/play/briefing"
	"github.com/cairn/cairn/explorer/internal/view/mapview"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// mostPlaces is how many the map gives unless it is asked for all.
	mostPlaces = 50
	// With fewer places than fewLeads that have untried ways, those that likely lead back are given too.
	fewLeads = 10
	// aroundSteps is how far "around a place" reaches.
	aroundSteps = 1
)

type mapInput struct {
	Place   string `json:"place,omitempty" jsonschema:"Only around this place, with what it last showed and its lessons; \"here\" is where you are"`
	To      string `json:"to,omitempty" jsonschema:"Give the route to this place, from place or else from here, without walking it"`
	Unread  bool   `json:"unread,omitempty" jsonschema:"What each place shows and what lies there, for all that you haven't read, such as the scout's finds"`
	Things  bool   `json:"things,omitempty" jsonschema:"Only what was last seen lying at each place, without descriptions or ways"`
	Untried bool   `json:"untried,omitempty" jsonschema:"Only the places that have ways untried or shut, or were seen only in the dark"`
	All     bool   `json:"all,omitempty" jsonschema:"Every place, and not only the nearest"`
	Picture bool   `json:"picture,omitempty" jsonschema:"Give a picture"`
}

type mapReply struct {
	mapview.Document
	// Actions are the route's, if one was asked for.
	Actions []string `json:"actions,omitempty"`
}

func showMap(c *call, in mapInput) (*mapReply, error) {
	b, world := c.box, c.box.world()
	centre := cmp.Or(world.Place(b.now.place), world.Spawn())
	if strings.EqualFold(in.Place, "all") {
		in.Place, in.All = "", true
	}
	if in.Place != "" && !strings.EqualFold(in.Place, "here") {
		var err error
		centre, err = b.findPlace(in.Place)
		if err != nil {
			return nil, err
		}
	}
	reply := &mapReply{Document: mapview.JSON(world)}
	switch {
	case in.To != "":
		if err := c.tellRoute(centre, in.To, reply); err != nil {
			return nil, err
		}
	case centre == nil:
		c.tell("The map has no places yet.")
	case in.Picture && !in.All && !in.Untried && !in.Unread && !in.Things && in.Place == "":
		c.say("The map has %s.", counted(world.Len(), "place"))
	case mapview.OpenGround(world):
		c.tellSites(in)
	case in.Place != "":
		if err := c.tellPlace(centre); err != nil {
			return nil, err
		}
		for _, l := range b.env.Known.State.Notebook.At(centre.Id) {
			c.tell("Known there: " + briefing.Doubt(l) + l.Text)
		}
		c.tellPlaces(mapview.Nearest(world, centre.Id, aroundSteps), in)
	case in.Things:
		if err := c.tellThings(mapview.Nearest(world, centre.Id, math.MaxInt), in.All); err != nil {
			return nil, err
		}
	case in.Unread:
		if err := c.tellUnread(mapview.Nearest(world, centre.Id, math.MaxInt)); err != nil {
			return nil, err
		}
	default:
		c.tellPlaces(mapview.Nearest(world, centre.Id, math.MaxInt), in)
	}
	if in.Picture {
		var picture bytes.Buffer
		player := mapview.Options{Here: b.now.place}
		if b.run != nil {
			player.Pose = b.run.Latest().Pose
		}
		if err := mapview.PNGAround(&picture, world, centre.GetId(), player); err != nil {
			return nil, err
		}
		c.images = append(c.images, Image{MediaType: "image/png", Data: picture.Bytes()})
	}
	return reply, nil
}

func (c *call) tellRoute(from *sdk.Place, name string, reply *mapReply) error {
	to, err := c.box.findPlace(name)
	if err != nil {
		return err
	}
	found, err := c.box.routeTo(from, to)
	if err != nil {
		return err
	}
	reply.Actions = found.Actions()
	c.say("From %s to %s: %s.", from.GetName(), to.Name, cmp.Or(strings.Join(reply.Actions, ", "), "no action is needed"))
	c.tell(strings.Join(found.Doubts, " "))
	return nil
}

// tellPlaces gives a line to each place, the nearest first.
func (c *call) tellPlaces(places []*sdk.Place, in mapInput) {
	ways := mapview.Briefly(c.box.world(), c.box.waysFor(map[string]bool{}))
	if in.Untried {
		ways = mapview.Untried(c.box.world(), c.box.waysFor(map[string]bool{}))
	}
	var lines []string
	for _, p := range places {
		if text := ways(p.Id); text != "" || !in.Untried {
			lines = append(lines, strings.TrimSuffix(display.OneLine(p.Name)+": "+text, ": "))
		}
	}
	if len(lines) == 0 {
		c.tell("No way that has been seen is untried or shut, unless it likely leads back. A place may have ways that it doesn't show.")
	}
	c.tellNearest(lines, in.All)
	if in.Untried {
		c.tellGuesses(places, len(lines) < fewLeads || in.All)
	}
}

// tellGuesses gives the untried ways that likely lead back, or only counts their places. A guess may be wrong.
func (c *call) tellGuesses(places []*sdk.Place, each bool) {
	ways := mapview.Guessed(c.box.world(), c.box.waysFor(map[string]bool{}))
	var guesses []string
	for _, p := range places {
		if text := strings.TrimPrefix(ways(p.Id), "untried: "); text != "" {
			guesses = append(guesses, display.OneLine(p.Name)+": "+text)
		}
	}
	if len(guesses) > 0 && each {
		c.tell("Untried, and thought to lead back:")
		c.lines = append(c.lines, guesses...)
	} else if len(guesses) > 0 {
		c.say("Left out, unless you ask with `all`: ways that likely lead back, at %s.", counted(len(guesses), "place"))
	}
}

// tellSites says where each named spot of open ground lies.
func (c *call) tellSites(in mapInput) {
	b, pose, lead := c.box, &sdk.Pose{}, "As seen from the start:"
	if b.run != nil && b.run.Latest().Pose != nil {
		pose, lead = b.run.Latest().Pose, "As you now face:"
	}
	sites := briefing.Sites(b.world(), pose, in.Untried)
	if len(sites) == 0 {
		lead = "You have been to every passage and resting point that you have seen. The way on may lie at the far end of one, or out of view."
	}
	c.tell(lead)
	c.tellNearest(sites, in.All)
}

func (c *call) tellNearest(lines []string, all bool) {
	if more := len(lines) - mostPlaces; more > 0 && !all {
		lines = append(lines[:mostPlaces], fmt.Sprintf("Farther off: %s; ask with `all`, or around a place.", counted(more, "more place")))
	}
	c.lines = append(c.lines, lines...)
}

// placesSince gives those that the map has gained since it had some, but for the scenery of open ground.
func (b *Box) placesSince(had []*sdk.Place) []*sdk.Place {
	known := map[*sdk.Place]bool{}
	for _, p := range had {
		known[b.world().Place(p.Id)] = true
	}
	return slices.DeleteFunc(b.world().Places(), func(p *sdk.Place) bool {
		return known[p] || p.Site != nil && (p.Site.Feature == sdk.FeaturePlain || p.Site.Feature == sdk.FeatureMark)
	})
}
