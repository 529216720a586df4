package mapview

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/cairn/cairn/explorer/internal/spell"
	"github.com/cairn/cairn/plugins/sdk"
)

// graph is what a picture shows: the places, and the edges that were walked or fatal.
// Its ids are its own, so none comes from a plugin.
type graph struct {
	nodes  []node
	arrows []arrow
}

type node struct {
	id, label string
	kind      nodeKind
}

type nodeKind int

const (
	plainNode nodeKind = iota
	spawnNode
	darkNode
	vagueNode
	deathNode
)

// arrow is the edges from one place to another, with those that lead back.
type arrow struct {
	from, to    string
	there, back []string
	// unsure says that one of the edges is sometimes shut, or varies.
	unsure, fatal bool
}

func (a arrow) lines() []string {
	lines := []string{strings.Join(a.there, ", ")}
	if len(a.back) > 0 {
		lines = append(lines, "back: "+strings.Join(a.back, ", "))
	}
	return lines
}

func graphOf(m *sdk.Map) graph {
	var g graph
	l, ids := layOut(m), map[string]string{}
	for i, p := range l.places {
		n := node{id: fmt.Sprintf("n%d", i+1), label: name(m, p.Id)}
		switch {
		case p == m.Spawn():
			n.kind = spawnNode
		case p.Vague:
			n.kind = vagueNode
		case dark(p):
			n.kind = darkNode
		}
		ids[p.Id], g.nodes = n.id, append(g.nodes, n)
	}
	// Arrows point away from the spawn point, which lays the picture out by distance.
	depth := func(p *sdk.Place) int {
		if n, ok := l.steps[p.Id]; ok {
			return n
		}
		return len(l.places)
	}
	joined := map[[2]string]int{}
	for _, p := range slices.SortedStableFunc(slices.Values(l.places), func(p, q *sdk.Place) int { return depth(p) - depth(q) }) {
		for _, e := range edges(m, p.Id) {
			from, to := ids[p.Id], ids[e.To]
			if e.State == sdk.Fatal {
				to = from + "x"
			} else if e.State != sdk.Walked || to == "" {
				continue
			}
			g.join(joined, from, to, e)
		}
	}
	return g
}

// join adds an edge to the arrow between its two nodes. joined indexes the arrows by their ends.
func (g *graph) join(joined map[[2]string]int, from, to string, e *sdk.Edge) {
	i, there := joined[[2]string{from, to}]
	j, back := joined[[2]string{to, from}]
	switch {
	case there:
	case back:
		i = j
	default:
		i, there = len(g.arrows), true
		joined[[2]string{from, to}] = i
		g.arrows = append(g.arrows, arrow{from: from, to: to, fatal: e.State == sdk.Fatal})
		if e.State == sdk.Fatal {
			g.nodes = append(g.nodes, node{id: to, label: "†", kind: deathNode})
		}
	}
	a, action := &g.arrows[i], spell.Inert(sdk.Line(e.Action))
	if there {
		a.there = append(a.there, action)
	} else {
		a.back = append(a.back, action)
	}
	a.unsure = a.unsure || e.State == sdk.Walked && (e.Varies || e.Reply != "")
}

var dotStyles = map[nodeKind]string{
	spawnNode: `, fillcolor="#cde8c5", penwidth=2`,
	darkNode:  `, fillcolor="#4a4f5a", fontcolor="white"`,
	vagueNode: `, style="rounded,dashed"`,
	deathNode: `, shape=plaintext, style="", width=0.2, height=0.2, fontsize=18, fontcolor="#b3261e"`,
}

// DOT draws a map for Graphviz.
func DOT(m *sdk.Map) string {
	var out strings.Builder
	out.WriteString(`digraph map {
  graph [nodesep=0.3, ranksep=0.35];
  node [shape=box, style="rounded,filled", fillcolor="#f6f3ea", fontname="Helvetica", fontsize=12];
  edge [color="#777777", fontcolor="#444444", fontname="Helvetica", fontsize=9, arrowsize=0.7];
`)
	g := graphOf(m)
	for _, n := range g.nodes {
		fmt.Fprintf(&out, "  %s [label=\"%s\"%s];\n", n.id, dotText(n.label), dotStyles[n.kind])
	}
	for _, a := range g.arrows {
		style := ""
		if len(a.back) > 0 {
			style += ", dir=both, arrowtail=empty"
		}
		if a.unsure {
			style += ", style=dashed"
		}
		if a.fatal {
			style += `, color="#b3261e"`
		}
		fmt.Fprintf(&out, "  %s -> %s [label=\" %s\"%s];\n", a.from, a.to, label(a, dotText, `\n `), style)
	}
	return out.String() + "}\n"
}

// dotText escapes what Graphviz reads in a quoted label: its end, escapes and entities.
var dotText = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace

func label(a arrow, escape func(string) string, lineBreak string) string {
	lines := a.lines()
	for i, line := range lines {
		lines[i] = escape(line)
	}
	return strings.Join(lines, lineBreak)
}

var mermaidClasses = map[nodeKind]string{spawnNode: ":::spawn", darkNode: ":::dark", vagueNode: ":::vague", deathNode: ":::death"}

// Mermaid draws a map as a flowchart.
func Mermaid(m *sdk.Map) string {
	var out strings.Builder
	out.WriteString(`flowchart TD
  classDef spawn fill:#cde8c5,color:#000,stroke-width:2px
  classDef dark fill:#4a4f5a,color:#fff
  classDef vague stroke-dasharray:4
  classDef death fill:none,stroke:none,color:#b3261e
`)
	g := graphOf(m)
	for _, n := range g.nodes {
		fmt.Fprintf(&out, "  %s(\"%s\")%s\n", n.id, mermaidText(n.label), mermaidClasses[n.kind])
	}
	for _, a := range g.arrows {
		line := "-->"
		if a.unsure {
			line = "-.->"
		}
		fmt.Fprintf(&out, "  %s %s|\"%s\"| %s\n", a.from, line, label(a, mermaidText, "<br>"), a.to)
	}
	return out.String()
}

// mermaidText writes as an entity everything that could be markup, Markdown or a directive.
func mermaidText(s string) string {
	var out strings.Builder
	for _, r := range s {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,'†…", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	if s == "" {
		return " "
	}
	// Mermaid takes any line that holds "direction TB", or the like, for a statement.
	return strings.ReplaceAll(out.String(), "direction ", "direction#32;")
}
