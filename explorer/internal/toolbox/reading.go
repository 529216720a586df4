package toolbox

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

// reading is what the agent has been given of the world's words since it last looked. Each part has
// the number of the call that last gave it.
type reading struct {
	call  int
	lines map[string]int
	views map[string]placeView
	// there has the lines that each place last showed.
	there map[string][]string
	// refusals are those that have been quoted beside a way.
	refusals map[string]bool
	// answers has the latest reply to each action that the domain types for itself.
	answers map[string]string
}

// placeView is what a place showed beside its title and description.
type placeView struct {
	lines []string
	call  int
}

func (r reading) clone() reading {
	r.lines, r.views, r.answers = maps.Clone(r.lines), maps.Clone(r.views), maps.Clone(r.answers)
	r.there = maps.Clone(r.there)
	return r
}

func (r *reading) forget() {
	r.lines, r.views, r.answers = map[string]int{}, map[string]placeView{}, map[string]string{}
	r.there, r.refusals = map[string][]string{}, map[string]bool{}
}

// give counts lines as read.
func (r *reading) give(lines []string) {
	for _, line := range lines {
		r.lines[display.OneLine(line)] = r.call
	}
}

// shownThere reports whether a line is among those that a place last showed.
func (r reading) shownThere(place, line string) bool {
	return slices.ContainsFunc(r.there[place], func(shown string) bool { return display.OneLine(shown) == display.OneLine(line) })
}

// hasRead reports whether the agent has been given each line of a text.
func (r reading) hasRead(text string) bool {
	return !slices.ContainsFunc(linesOf(text), func(line string) bool { return r.lines[display.OneLine(line)] == 0 })
}

// chore gives what is told of a turn that the domain typed for itself, during which the world moves on
// too: all of one that ended the run, and else the prose that is not the usual answer.
func (r *reading) chore(t *sdk.Turn, last *sdk.Observation) (lines []string) {
	action, text := sdk.Line(t.Action), t.Observation.Text
	if t.Observation.Outcome != sdk.GoesOn {
		return []string{"> " + action + " (typed by Cairn)", strings.TrimSpace(text)}
	}
	usual, told, unfinished := r.answers[action], false, false
	r.answers[action] = text
	for _, line := range linesOf(text) {
		words := display.OneLine(line)
		// The status line tells what is carried.
		item := strings.HasPrefix(line, "  ") && slices.ContainsFunc(last.Carried, func(thing string) bool { return has(words, thing) })
		known := r.lines[words] == r.call || r.lines[words] > 0 && has(usual+"\n"+last.Scene.GetDescription(), words)
		told = !item && !listsAll(words, last.Carried) && (unfinished || !known && (told || len(words) > shortestProse))
		unfinished = told && strings.TrimRight(words, `.!?")]*:`) == words
		if told {
			lines = append(lines, line)
			r.lines[words] = r.call
		}
	}
	return lines
}

// shorten takes a title and the lines after it. If all that the place last showed is still there, a
// reader who is passing is told only what has been added.
func (r *reading) shorten(place string, scene *sdk.Scene, lines []string, passing bool) []string {
	description := display.OneLine(scene.Description)
	shown := slices.DeleteFunc(slices.Clone(lines[1:]), func(line string) bool { return strings.Contains(description, display.OneLine(line)) })
	before := r.views[place+description]
	r.views[place+description] = placeView{shown, r.call}
	gone := slices.ContainsFunc(before.lines, func(line string) bool { return !slices.Contains(shown, line) })
	if gone || !passing && before.call != r.call || len(strings.Join(before.lines, "")) <= len(asBefore) {
		return lines
	}
	lines[0] += asBefore
	return slices.DeleteFunc(lines, func(line string) bool { return slices.Contains(before.lines, line) })
}

// fewestRepeated is how many lines in a row must have been given in this call for them to be left out, as a menu's are.
const fewestRepeated = 5

func (r reading) withoutRepeats(lines []string) (kept []string) {
	for len(lines) > 0 {
		n := slices.IndexFunc(lines, func(line string) bool { return r.lines[display.OneLine(line)] != r.call })
		if n < 0 {
			n = len(lines)
		}
		if n >= fewestRepeated {
			kept = append(kept, fmt.Sprintf("(%d lines as before)", n))
		} else {
			n = max(n, 1)
			kept = append(kept, lines[:n]...)
		}
		lines = lines[n:]
	}
	return kept
}
