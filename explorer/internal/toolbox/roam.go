package toolbox

import (
	"fmt"

	"github.com/cairn/cairn/explorer/internal/play"
	"github.com/cairn/cairn/explorer/internal/play/briefing"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/internal/waypoint"
	"github.com/cairn/cairn/plugins/sdk"
)

// roam has the scout walk over open ground, where each step needs a look, to a place's id or a waypoint.
func (c *call) roam(destination string) (stopped string) {
	b := c.box
	began, told := b.env.Meter.Record.Turns, uint32(0)
	for spent := 0; spent < play.LongestWalk; spent = int(b.env.Meter.Record.Turns - began) {
		if stopped := c.goesOn(); stopped != "" {
			return stopped
		}
		var handover *sdk.Handover
		if told != b.now.run {
			handover, told = &sdk.Handover{Destination: destination}, b.now.run
		}
		ending := b.scout.Lend(play.ChosenByGo, handover, play.LongestWalk-spent).GetEnding()
		if ending.GetOutcome() == sdk.Done {
			return ""
		} else if ending != nil {
			return display.OneLine(ending.Reason) + b.whereLies(destination) + ". No way round is known yet: step aside by hand, or try another place"
		}
		c.progress(Progress{Done: spent})
	}
	return fmt.Sprintf("it had not arrived after %d turns; call `go` again to walk on", play.LongestWalk)
}

// whereLies is a clause that says where a place or a waypoint is from here.
func (b *Box) whereLies(destination string) string {
	x, y, isWaypoint := waypoint.Parse(destination)
	name := "the spot"
	if site := b.world().Place(destination).GetSite(); site != nil {
		x, y, name = float64(site.X), float64(site.Y), b.placeName(destination)
	} else if !isWaypoint {
		return ""
	}
	return fmt.Sprintf("; %s is %s", name, briefing.Lies(b.run.Latest().Pose, x, y))
}
