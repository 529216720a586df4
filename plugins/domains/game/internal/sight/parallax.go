package sight

import (
	"cmp"
	"image"
	"iter"
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// Parallax takes the world for a level floor with upright walls. For a guess at the camera's move,
// each strip of the later frame is given the depth of wall that best explains how it came from
// the earlier frame. The guess that explains the most is the move, and its depths are the walls.

const (
	// stripWidth is in a grey frame's pixels.
	stripWidth = 4
	// depths is how many depths of wall are tried.
	depths = 56
	// aboveHorizon is the share of the frame's height, above the horizon, that is taken for wall.
	aboveHorizon = 0.25
	// leastFit is well above what blank frames give.
	leastFit = 0.1
	// floorWeight makes up for a wall's freedom to fit at any depth.
	floorWeight = 1.6
	// In metres: no wall is nearer than girth, one within touching has stopped the player, and none
	// beyond wallReach is believed.
	girth, touching, wallReach = 0.36, 0.9, 11.0
	// A move turned aside by steepSlide degrees has left the player pressed so many metres from a wall.
	steepSlide, pressed = 50, 0.5
	// A move must fit better than the one meant by these shares: if it slid, if it ended short at a
	// wall, and if it ended short or long with nothing to explain that.
	doubtSlid, doubtStopped, doubtUnexplained = 0.03, 0.05, 0.3
	// A change of depth between strips costs slope for each step, up to jump. A depth is settled
	// if its rivals fit worse by margin.
	slope, jump, margin = 0.006, 0.06, 0.04
)

// depthOf is a depth in lengths of the move. Walls at successive depths grow by evenly spaced
// amounts during the move.
func depthOf(i int) float64 {
	kept := 0.15 + 0.84*float64(i)/(depths-1)
	return kept / (1 - kept)
}

// pair is two frames with a move between them, and the rows of them that are compared.
type pair struct {
	before, after grey
	top, rows     int
}

// course is a direction of the camera's move, with how well walls fit it. That doesn't depend on
// the move's length, which only the floor can tell.
type course struct {
	pair
	right, ahead float64
	// Every so many columns are compared.
	every int
	// walls holds, by strip, depth and row, the mismatch of all the rows above.
	walls []float32
}

// Parallax gives the move that two frames show, and how far the floor reaches in the later one.
// It looks among the moves that a wall could have made of the one meant: cut short, or turned
// aside and shortened as by sliding along it.
func (c Camera) Parallax(before, after *image.RGBA, meant *sdk.Motion) (*sdk.Motion, []*sdk.Sightline) {
	p := pair{before: c.grey(before), after: c.grey(after)}
	p.top = max(int(p.after.horizon-aboveHorizon*float64(p.after.height)), 0)
	if p.rows = p.after.height - p.top; p.after.width < stripWidth {
		return nil, nil
	}
	bearing, full := math.Atan2(float64(meant.Right), float64(meant.Ahead)), math.Hypot(float64(meant.Right), float64(meant.Ahead))
	var best struct{ aside, length, fit float64 }
	try := func(aside float64) {
		way := p.course(bearing+radians(aside), stripWidth)
		slid := full * math.Cos(radians(aside))
		for share := 1.2; share > 0.04; share -= 0.05 {
			fit, nearest := way.fit(slid * share)
			doubt := doubtUnexplained
			if share < 1 && nearest <= touching {
				doubt = doubtStopped
			}
			off := math.Abs(share - 1)
			doubt = doubt*min(max(4*(off-0.1), 0), 1) + 0.02*off + doubtSlid*min(math.Abs(aside)/20, 1)
			if fit *= 1 - doubt; fit > best.fit {
				best.aside, best.length, best.fit = aside, slid*share, fit
			}
		}
	}
	for _, aside := range []float64{0, -5, 5, -11, 11, -17, 17, -24, 24, -31, 31, -38, 38, -45, 45, -53, 53, -61, 61, -70, 70, -80, 80} {
		try(aside)
	}
	for _, aside := range []float64{best.aside - 2.5, best.aside + 2.5} {
		try(aside)
	}
	if best.fit < leastFit {
		return nil, nil
	}
	way := p.course(bearing+radians(best.aside), 1)
	shown := &sdk.Motion{Right: float32(way.right * best.length), Ahead: float32(way.ahead * best.length)}
	if math.Abs(best.aside) >= steepSlide {
		return shown, wallBeside(degrees(bearing) + best.aside - math.Copysign(90, best.aside))
	}
	return shown, way.sightlines(best.length)
}

// wallBeside gives the sightlines to a wall that the player is pressed against, at a bearing.
// Sliding along it has shown where it is better than the frames can: level stripes look the same
// at any depth.
func wallBeside(bearing float64) (lines []*sdk.Sightline) {
	for off := -60.0; off <= 60; off += 10 {
		lines = append(lines, &sdk.Sightline{
			Bearing: float32(math.Remainder(bearing+off, 360)), Clear: float32(pressed / math.Cos(radians(off))), End: sdk.TerrainWall,
		})
	}
	slices.SortFunc(lines, func(a, b *sdk.Sightline) int { return cmp.Compare(a.Bearing, b.Bearing) })
	return lines
}

func (p pair) course(bearing float64, every int) *course {
	c := &course{pair: p, every: every, walls: make([]float32, p.after.width/stripWidth*depths*(p.rows+1))}
	c.right, c.ahead = math.Sincos(bearing)
	for x := 0; x < p.after.width/stripWidth*stripWidth; x += every {
		for i := range depths {
			from, sum, sums := c.origin(x, depthOf(i)), float32(0), c.wall(x/stripWidth, i)
			for row := range p.rows {
				sum += p.mismatch(x, p.top+row, from)
				sums[row+1] += sum
			}
		}
	}
	return c
}

func (c *course) wall(strip, depth int) []float32 {
	return c.walls[(strip*depths+depth)*(c.rows+1):][:c.rows+1]
}

// strips gives, for a move of this length, each strip's mean mismatch for each depth of wall.
func (c *course) strips(length float64) [][]float32 {
	g := c.after
	strips := make([][]float32, g.width/stripWidth)
	// floor holds the mismatch of each row and all below it, as floor.
	floor := make([]float32, c.rows+1)
	for s := range strips {
		for row := c.rows - 1; row >= 0; row-- {
			floor[row] = floor[row+1]
			below := float64(c.top+row) + 0.5 - g.horizon
			for x := s * stripWidth; x < (s+1)*stripWidth && below > 0; x += c.every {
				floor[row] += floorWeight * c.mismatch(x, c.top+row, c.origin(x, g.focal*g.Height/below/length))
			}
		}
		strips[s] = make([]float32, depths)
		for i := range depths {
			if depthOf(i)*length < girth {
				continue
			}
			foot := min(int(g.horizon+g.focal*g.Height/(depthOf(i)*length))+1-c.top, c.rows)
			strips[s][i] = (c.wall(s, i)[foot] + floor[foot]) * float32(c.every) / float32(c.rows*stripWidth)
		}
	}
	return strips
}

// fit says how much of the later frame a move of this length explains, and how near that puts
// the nearest walls.
func (c *course) fit(length float64) (fit, nearest float64) {
	var walls []int
	for _, costs := range c.strips(length) {
		least := slices.Min(costs)
		fit, walls = fit-float64(least), append(walls, slices.Index(costs, least))
	}
	slices.Sort(walls)
	return fit, depthOf(walls[len(walls)/5])*length - c.after.Behind
}

// source is where a column of wall was in the earlier frame: its x, and how tall it was there.
type source struct{ x, scale float32 }

// origin takes a depth in lengths of the move.
func (c *course) origin(x int, depth float64) source {
	g, earlier := c.after, depth+c.ahead
	if earlier < 0.1 {
		return source{x: -1}
	}
	return source{float32(g.middle + ((float64(x)+0.5-g.middle)*depth+g.focal*c.right)/earlier), float32(depth / earlier)}
}

// mismatch is below zero where the textures agree, and zero on average where they are unrelated.
func (p *pair) mismatch(x, y int, from source) float32 {
	horizon := float32(p.after.horizon)
	return -p.after.pixels[y*p.after.width+x] * p.before.at(from.x, horizon+(float32(y)+0.5-horizon)*from.scale)
}

// sightlines gives a line for each strip whose depth the frames settle.
func (c *course) sightlines(length float64) (lines []*sdk.Sightline) {
	g := c.after
	// A short move can't tell far walls apart.
	reach := min(wallReach, 6*length)
	for s, costs := range withNeighbours(c.strips(length)) {
		best := slices.Index(costs, slices.Min(costs))
		depth := depthOf(best) * length
		right, ahead := ((float64(s)+0.5)*stripWidth-g.middle)/g.focal*depth, depth-g.Behind
		far := math.Hypot(right, ahead)
		settled := ahead > 0
		for i, cost := range costs {
			// A rival is a depth that would tell another story.
			other := depthOf(i) * length
			rival := other < min(depth, reach)*0.7 || far < reach && other > depth*1.4
			settled = settled && !(rival && cost < costs[best]+margin)
		}
		if !settled || far >= reach && length < touching {
			continue
		}
		line := &sdk.Sightline{Bearing: float32(degrees(math.Atan2(right, ahead))), Clear: float32(0.8 * reach)}
		if far < reach {
			line.Clear, line.End = float32(far), sdk.TerrainWall
		}
		lines = append(lines, line)
	}
	return lines
}

// withNeighbours adds to each strip's costs those of the best run of depths to either side of it,
// where a change of depth from strip to strip costs something too.
func withNeighbours(strips [][]float32) [][]float32 {
	total := make([][]float32, len(strips))
	for s := range total {
		total[s] = slices.Clone(strips[s])
	}
	for _, order := range []iter.Seq2[int, []float32]{slices.All(strips), slices.Backward(strips)} {
		passed := make([]float32, depths)
		for s, costs := range order {
			sum := make([]float32, depths)
			for i := range sum {
				total[s][i] += passed[i]
				sum[i] = costs[i] + passed[i]
			}
			least := slices.Min(sum)
			for i := range passed {
				passed[i] = jump
				for j, cost := range sum {
					passed[i] = min(passed[i], cost-least+slope*float32(max(i-j, j-i)))
				}
			}
		}
	}
	return total
}
