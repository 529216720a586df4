package roam

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

// ground plays a drawn level against the scout, in the place of the root, a domain and a map keeper
// that is never wrong. A character is a square metre, and north is up:
//
//	S  where runs begin, facing north    #  a wall
//	R  a resting point                   D  a door, which looks like a wall until it is used
//	.  floor                             ~  a drop
type ground struct {
	t     *testing.T
	rows  [][]byte
	scout sdk.Player
	state *sdk.State
	// patches are the map's, and known is the place that holds them all.
	patches map[sdk.Cell]*sdk.Patch
	known   *sdk.Place
	// stale keeps the map as it is, whatever is seen.
	stale bool

	offers []*sdk.Offer
	pose   *sdk.Pose
	// landmarks, if set, gives those in sight after each turn.
	landmarks func() []*sdk.Landmark
	taken     []string
	// handover goes with the first request of a run, and said gathers the reasons that come back.
	handover *sdk.Handover
	said     []string
	// hit says that the latest turn brought one.
	hit, rested bool
}

const sight = 6.0

var offers = func() []*sdk.Offer {
	motions := []*sdk.Motion{{}, {Ahead: 0.5}, {Ahead: 1.5}}
	for _, degrees := range []float32{10, 30, 60, 90} {
		motions = append(motions, &sdk.Motion{Turn: degrees}, &sdk.Motion{Turn: -degrees})
	}
	all := []*sdk.Offer{{Action: &sdk.Action{Name: "use"}}}
	for _, m := range motions {
		name := "wait"
		if m.Ahead != 0 {
			name = "walk"
		} else if m.Turn != 0 {
			name = "turn"
		}
		all = append(all, &sdk.Offer{Action: &sdk.Action{Name: name, Arguments: fmt.Sprint(m.Ahead + m.Turn)}, Motion: m})
	}
	return all
}()

func newGround(t *testing.T, level string) *ground {
	g := &ground{t: t, scout: New(), offers: offers, state: sdk.NewState(), patches: map[sdk.Cell]*sdk.Patch{}}
	for _, row := range strings.Fields(level) {
		g.rows = append([][]byte{[]byte(row)}, g.rows...)
	}
	g.known = &sdk.Place{Id: "known", Site: &sdk.Site{}}
	g.state.Apply(sdk.Put(g.known))
	g.scout.(sdk.Loader).Load(g.state)
	return g
}

func (g *ground) find(c byte) point {
	for y, row := range g.rows {
		if x := strings.IndexByte(string(row), c); x >= 0 {
			return point{float64(x) + 0.5, float64(y) + 0.5}
		}
	}
	g.t.Fatalf("the level has no %c", c)
	return point{}
}

func (g *ground) square(p point) *byte { return &g.rows[int(p.y)][int(p.x)] }

func (g *ground) terrain(p point) sdk.Terrain {
	switch *g.square(p) {
	case '#', 'D':
		return sdk.TerrainWall
	case '~':
		return sdk.TerrainDrop
	}
	return sdk.TerrainClear
}

func (g *ground) chart(p point) {
	if g.stale {
		return
	}
	cell := sdk.CellAt(p.x, p.y)
	at := sdk.Cell{X: cell.X / sdk.PatchWidth, Y: cell.Y / sdk.PatchWidth}
	if g.patches[at] == nil {
		g.patches[at] = &sdk.Patch{Column: int32(at.X), Row: int32(at.Y), Cells: make([]byte, sdk.PatchWidth*sdk.PatchWidth)}
		g.known.Site.Patches = append(g.known.Site.Patches, g.patches[at])
	}
	g.patches[at].Cells[cell.Y%sdk.PatchWidth*sdk.PatchWidth+cell.X%sdk.PatchWidth] = byte(g.terrain(p))
	if *g.square(p) == 'R' {
		rest := g.find('R')
		g.state.Apply(sdk.Put(&sdk.Place{Id: "rest", Site: &sdk.Site{X: float32(rest.x), Y: float32(rest.y), Feature: sdk.FeatureRest}}))
	}
}

// look charts what is in sight, and gives the cues.
func (g *ground) look(meant *sdk.Motion) *sdk.Field {
	field := &sdk.Field{Meant: meant}
	for bearing := -60.0; bearing <= 60; bearing += 3 {
		line := &sdk.Sightline{Bearing: float32(bearing), Clear: sight}
		for far := 0.0; far < sight; far += 0.1 {
			p := along(g.pose, bearing, far)
			g.chart(p)
			if end := g.terrain(p); end != sdk.TerrainClear {
				line.Clear, line.End = float32(far), end
				break
			}
		}
		field.Sightlines = append(field.Sightlines, line)
	}
	g.state.Apply(sdk.Put(g.known))
	if g.landmarks != nil {
		field.Landmarks = g.landmarks()
		field.Hit = g.hit
	}
	return field
}

func (g *ground) act(action *sdk.Action) *sdk.Observation {
	g.taken = append(g.taken, action.Name)
	o := &sdk.Observation{Effect: sdk.EffectNone, Offers: g.offers}
	var meant *sdk.Motion
	for _, offer := range offers {
		if sdk.Line(offer.Action) == sdk.Line(action) {
			meant = offer.Motion
		}
	}
	if meant != nil && g.move(meant) {
		o.Effect = sdk.EffectMoved
	}
	for far := 0.0; action.Name == "use" && far < 2; far += 0.1 {
		square := g.square(along(g.pose, 0, far))
		if *square == 'D' {
			*square, o.Effect = '.', sdk.EffectChanged
		}
		if *square == '#' {
			break
		}
	}
	o.Field = g.look(meant)
	o.Field.Rested = *g.square(positionOf(g.pose)) == 'R'
	g.rested = g.rested || o.Field.Rested
	return o
}

// move reports whether the way was free. A fall fails the test.
func (g *ground) move(m *sdk.Motion) bool {
	for far := 0.0; far <= float64(m.Ahead)+0.01; far += 0.1 {
		switch g.terrain(along(g.pose, 0, far)) {
		case sdk.TerrainWall:
			return false
		case sdk.TerrainDrop:
			g.t.Fatalf("it fell from %v, after %v", g.pose, g.taken)
		}
	}
	to := along(g.pose, 0, float64(m.Ahead))
	g.pose = &sdk.Pose{X: float32(to.x), Y: float32(to.y), Heading: g.pose.Heading + m.Turn}
	return true
}

// run plays until something has come about, or the scout ends the run. It fails after 400 turns.
func (g *ground) run(until func() bool, coaching ...string) *sdk.Ending {
	g.t.Helper()
	start := g.find('S')
	g.pose, g.taken = &sdk.Pose{X: float32(start.x), Y: float32(start.y)}, nil
	opening := &sdk.Turn{Pose: g.pose, Observation: &sdk.Observation{Field: g.look(nil), Offers: g.offers}}
	req := &sdk.ChooseRequest{Opening: &sdk.Opening{}, Turns: []*sdk.Turn{opening}, Coaching: coaching, Handover: g.handover}
	for !until() {
		choice, err := g.scout.Choose(g.t.Context(), req)
		if err != nil || len(g.taken) == 400 {
			g.t.Fatalf("at %v after %v: %v", g.pose, g.taken, err)
		}
		if choice.Ending != nil {
			return choice.Ending
		}
		if why := choice.Report.GetReasons(); why != "" {
			g.said = append(g.said, why)
		}
		action := choice.Steps[0].Action
		o := g.act(action)
		req = &sdk.ChooseRequest{Turns: []*sdk.Turn{{Action: action, Observation: o, Pose: g.pose}}}
	}
	return nil
}

func (g *ground) mustRest() {
	g.t.Helper()
	if ending := g.run(func() bool { return g.rested }); ending != nil {
		g.t.Fatalf("it gave up at %v, after %d turns: %v", g.pose, len(g.taken), ending)
	}
}
