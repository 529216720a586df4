package roam

import (
	"container/heap"
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// chartReach bounds a chart, in cells from the player, and margin is its border of unknown cells.
const chartReach, margin = 400, 8

// point is a position on the map.
type point struct{ x, y float64 }

func (p point) to(q point) float64 { return math.Hypot(p.x-q.x, p.y-q.y) }

func positionOf(p *sdk.Pose) point { return point{float64(p.GetX()), float64(p.GetY())} }
func siteOf(p *sdk.Place) point    { return point{float64(p.Site.GetX()), float64(p.Site.GetY())} }

func along(from *sdk.Pose, bearing, distance float64) point {
	x, y := sdk.Along(from, bearing, distance)
	return point{x, y}
}

func within(points []point, p point, reach float64) bool {
	return slices.ContainsFunc(points, func(q point) bool { return p.to(q) < reach })
}

// chart is the map's ground as one grid, with the cheapest way from the player to every cell.
type chart struct {
	corner        sdk.Cell
	width, height int
	terrain       []sdk.Terrain
	// toll is what a metre in a cell costs beyond its length: most of it, for being near an edge.
	toll []float32
	// cost is that of the way to a cell, and from is the cell before it there.
	cost []float32
	from []int32
	// reached lists the cells that have a way, the cheapest first. Ways end at unknown cells.
	reached []int
}

// newChart takes how shy of walls to be, where 1 is as shy as of drops.
func newChart(places []*sdk.Place, at point, shyness float32) *chart {
	middle := sdk.CellAt(at.x, at.y)
	low, high := middle, middle
	for _, p := range places {
		for _, patch := range p.Site.GetPatches() {
			x, y := int(patch.Column)*sdk.PatchWidth, int(patch.Row)*sdk.PatchWidth
			low = sdk.Cell{X: max(min(low.X, x), middle.X-chartReach), Y: max(min(low.Y, y), middle.Y-chartReach)}
			high = sdk.Cell{X: min(max(high.X, x+sdk.PatchWidth), middle.X+chartReach), Y: min(max(high.Y, y+sdk.PatchWidth), middle.Y+chartReach)}
		}
	}
	c := &chart{corner: sdk.Cell{X: low.X - margin, Y: low.Y - margin}, width: high.X - low.X + 2*margin, height: high.Y - low.Y + 2*margin}
	c.terrain, c.toll = make([]sdk.Terrain, c.width*c.height), make([]float32, c.width*c.height)
	for _, p := range places {
		for cell, t := range sdk.Cells(p.Site) {
			if cell.X >= low.X && cell.X <= high.X && cell.Y >= low.Y && cell.Y <= high.Y {
				c.terrain[(cell.Y-c.corner.Y)*c.width+cell.X-c.corner.X] = t
			}
		}
	}
	for i, t := range c.terrain {
		switch t {
		case sdk.TerrainWall:
			c.fringe(i, tuning.wallToll, shyness)
		case sdk.TerrainDrop:
			c.fringe(i, tuning.dropToll, 1)
		}
	}
	return c
}

// fringe makes a cell dear, and those around it less so.
func (c *chart) fringe(i int, toll, share float32) {
	// byDistance is by the square of the distance in cells.
	byDistance := [...]float32{1: 9, 2: 5, 4: 1.6, 5: 1.2, 8: 0.5, 9: 0.4, 10: 0.3, 13: 0.1, 18: 0}
	c.toll[i] = max(c.toll[i], toll)
	for dy := -3; dy <= 3; dy++ {
		for dx := -3; dx <= 3; dx++ {
			j := i + dy*c.width + dx
			c.toll[j] = max(c.toll[j], share*byDistance[dx*dx+dy*dy])
		}
	}
}

// index is the cell at a position, or the nearest that is clear of the chart's border.
func (c *chart) index(p point) int {
	cell := sdk.CellAt(p.x, p.y)
	const border = margin / 2
	return min(max(cell.Y-c.corner.Y, border), c.height-1-border)*c.width + min(max(cell.X-c.corner.X, border), c.width-1-border)
}

func (c *chart) middle(i int) point {
	x, y := sdk.Cell{X: c.corner.X + i%c.width, Y: c.corner.Y + i/c.width}.Middle()
	return point{x, y}
}

func (c *chart) firm(i int) bool {
	return c.terrain[i] == sdk.TerrainClear || c.terrain[i] == sdk.TerrainWalked
}

// charge adds to the toll of the cells within reach of a position.
func (c *chart) charge(p point, reach float64, toll float32) {
	n, middle := int(reach/sdk.CellWidth)+1, c.index(p)
	for dy := -n; dy <= n; dy++ {
		for dx := -n; dx <= n; dx++ {
			if i := middle + dy*c.width + dx; i >= 0 && i < len(c.toll) && c.middle(i).to(p) <= reach {
				c.toll[i] += toll
			}
		}
	}
}

// count counts the cells of a terrain within so many of a cell that has a way.
func (c *chart) count(i, reach int, t sdk.Terrain) (n int) {
	for dy := -reach; dy <= reach; dy++ {
		for _, other := range c.terrain[i+dy*c.width-reach:][:2*reach+1] {
			if other == t {
				n++
			}
		}
	}
	return n
}

// spread finds the ways from a position.
func (c *chart) spread(at point) {
	c.cost, c.from = slices.Repeat([]float32{math.MaxFloat32}, len(c.toll)), make([]int32, len(c.toll))
	start := c.index(at)
	c.cost[start], c.from[start] = 0, -1
	for open := (&queue{{start, 0}}); open.Len() > 0; {
		next := heap.Pop(open).(entry)
		i := next.cell
		if next.cost > c.cost[i] {
			continue
		}
		if c.reached = append(c.reached, i); c.terrain[i] == sdk.TerrainUnknown && i != start {
			continue
		}
		for way, step := range [...]int{1, -1, c.width, -c.width, c.width + 1, c.width - 1, 1 - c.width, -1 - c.width} {
			length := float32(sdk.CellWidth)
			if way >= 4 {
				length *= math.Sqrt2
			}
			if j, cost := i+step, c.cost[i]+length*(1+c.toll[i+step]); cost < c.cost[j] {
				c.cost[j], c.from[j] = cost, int32(i)
				heap.Push(open, entry{j, cost})
			}
		}
	}
}

// nearestTo is the cell to make for when no firm ground is known at a position: the nearest to it that
// is clear of edges and enemies. One that lies beyond a drop or a wall counts as that much farther.
func (c *chart) nearestTo(p point) int {
	best := c.reached[0]
	least := c.middle(best).to(p) - sdk.CellWidth
	crossed := make([]float64, len(c.toll))
	for _, i := range c.reached[1:] {
		crossed[i] = crossed[c.from[i]]
		if !c.firm(i) {
			crossed[i] += tuning.crossingHandicap
		} else if d := c.middle(i).to(p) + crossed[i]; d < least && c.toll[i] < tuning.enemyToll {
			best, least = i, d
		}
	}
	return best
}

// way lists the cells from the player's to this one, without the first.
func (c *chart) way(to int) (cells []int) {
	for i := to; c.from[i] >= 0; i = int(c.from[i]) {
		cells = append(cells, i)
	}
	slices.Reverse(cells)
	return cells
}

// straight is the cost of going straight from one position to another.
func (c *chart) straight(from, to point) (cost float64) {
	length := from.to(to)
	steps := math.Ceil(length / 0.2)
	for n := 1.0; n <= steps; n++ {
		if i := c.index(point{from.x + (to.x-from.x)*n/steps, from.y + (to.y-from.y)*n/steps}); i != c.index(from) {
			cost += length / steps * float64(c.toll[i])
		}
	}
	return cost + length
}

type entry struct {
	cell int
	cost float32
}

// queue is a heap of entries, the cheapest first.
type queue []entry

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].cost < q[j].cost }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(e any)        { *q = append(*q, e.(entry)) }

func (q *queue) Pop() any {
	e := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return e
}
