package report

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// A plot's size, and the frame of its axes.
const (
	width, height            = 720, 320
	left, right, top, bottom = 60, 530, 40, 270
)

// colours are Okabe and Ito's, which the colour-blind can tell apart.
var colours = []string{"#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"}

// canvas is an SVG picture whose upright axis runs from low to high.
type canvas struct {
	strings.Builder
	low, high float64
}

// plot draws pass rates as bars, or learning curves. It is empty if there is nothing to draw.
func (g *Group) plot() string {
	c := &canvas{}
	switch {
	case g.tasks:
		c.bars(g)
	case slices.ContainsFunc(g.Arms, func(a *Arm) bool { return len(a.Curve) > 0 }):
		c.curves(g)
	default:
		return ""
	}
	for i, a := range g.Arms {
		y := top + 20*i
		fmt.Fprintf(c, `<rect x="%d" y="%d" width="12" height="12" fill="%s"/>`, right+20, y, colour(i))
		c.text(right+38, float64(y+11), "start", a.Name)
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="13">`+
		`<rect width="100%%" height="100%%" fill="white"/>`+"\n%s</svg>\n", width, max(height, top+20*len(g.Arms)), c.String())
}

func colour(arm int) string { return colours[arm%len(colours)] }

func (c *canvas) text(x, y float64, anchor, text string) {
	fmt.Fprintf(c, `<text x="%.1f" y="%.1f" text-anchor="%s" fill="#222">%s</text>`+"\n", x, y, anchor, html.EscapeString(blanks.ReplaceAllString(text, " ")))
}

func (c *canvas) y(value float64) float64 {
	return bottom - (bottom-top)*(min(max(value, c.low), c.high)-c.low)/(c.high-c.low)
}

// tick is a round step that divides a span into about five.
func tick(span float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(span/5)))
	for _, times := range []float64{1, 2, 5} {
		if span/(times*power) <= 6 {
			return times * power
		}
	}
	return 10 * power
}

// axis widens the range to round numbers, and rules a line at each.
func (c *canvas) axis(title string, low, high float64) {
	step := tick(max(high-low, 0.1))
	first, last := math.Floor(low/step), math.Ceil(high/step)
	c.low, c.high = first*step, max(last, first+1)*step
	c.text(left, top-18, "start", title)
	for i := first; i <= max(last, first+1); i++ {
		fmt.Fprintf(c, `<path d="M%d %.1fH%d" stroke="#ddd"/>`, left, c.y(i*step), right)
		c.text(left-8, c.y(i*step)+4, "end", fmt.Sprintf("%.6g", i*step))
	}
}

func (c *canvas) bars(g *Group) {
	c.axis(g.Name+": Pass@1 in percent, with 95% intervals", 0, 100)
	room := float64(right-left) / float64(len(g.Arms))
	for i, a := range g.Arms {
		x := left + room*(float64(i)+0.5)
		e := a.Measures[passRate]
		if e == nil {
			c.text(x, bottom+18, "middle", "no cell done")
			continue
		}
		y := c.y(100 * e.Mean)
		fmt.Fprintf(c, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`, x-room/4, y, room/2, bottom-y, colour(i))
		fmt.Fprintf(c, `<path d="M%.1f %.1fh12m-6 0V%.1fm-6 0h12" stroke="#222" fill="none"/>`, x-6, c.y(100*e.Interval[0]), c.y(100*e.Interval[1]))
		c.text(x, bottom+18, "middle", percent(e.Mean))
		if a.Failed > 0 {
			c.text(x, bottom+36, "middle", fmt.Sprint(a.Failed, " failed"))
		}
	}
}

func (c *canvas) curves(g *Group) {
	var low, high, turns float64
	for _, a := range g.Arms {
		for _, s := range a.Curve {
			low, high, turns = min(low, s.Mean), max(high, s.bounds()[1]), max(turns, s.Turns)
		}
	}
	c.axis(g.Name+": the score of the run under way, with 95% intervals", low, high)
	x := func(at float64) float64 { return left + (right-left)*at/turns }
	for at, step := 0.0, max(tick(turns), 1); at <= turns; at += step {
		c.text(x(at), bottom+18, "middle", fmt.Sprintf("%.0f", at))
	}
	c.text((left+right)/2, bottom+38, "middle", "turns")
	for i, a := range g.Arms {
		var line, above, below string
		for _, s := range a.Curve {
			point := func(value float64) string { return fmt.Sprintf("%.1f,%.1f ", x(s.Turns-turns/steps/2), c.y(value)) }
			line, above, below = line+point(s.Mean), above+point(s.bounds()[1]), point(s.bounds()[0])+below
		}
		fmt.Fprintf(c, `<polygon points="%s" fill="%s" opacity="0.15"/>`+"\n", above+below, colour(i))
		fmt.Fprintf(c, `<polyline points="%s" stroke="%s" stroke-width="2" fill="none"/>`+"\n", line, colour(i))
	}
}

func (e Estimate) bounds() [2]float64 {
	if e.Interval == nil {
		return [2]float64{e.Mean, e.Mean}
	}
	return *e.Interval
}
