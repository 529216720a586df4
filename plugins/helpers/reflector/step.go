package reflector

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/internal/prompt"
	"github.com/cairn/cairn/plugins/sdk"
)

// act is an action that can be compared and stored.
type act struct {
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments,omitempty"`
}

func actOf(a *sdk.Action) act     { return act{a.GetName(), a.GetArguments()} }
func (a act) action() *sdk.Action { return &sdk.Action{Name: a.Name, Arguments: a.Arguments} }
func (a act) line() string        { return sdk.Line(a.action()) }
func (a act) quoted() string      { return "'" + display.Line(a.line(), 80) + "'" }

// concerns reports whether a names what other is about, which is taken to be other's last word.
// It is only ever a hint, to choose among deeds that the evidence can't tell apart.
func (a act) concerns(other act) bool {
	return len(words(other.line())) > 1 && a.names(other.line())
}

// joinsThings reports whether an action is long enough to name two things.
func (a act) joinsThings() bool { return len(words(a.line())) > 3 }

// names reports whether a names a thing, by the thing's last word.
func (a act) names(thing string) bool {
	return slices.Contains(words(a.line()), noun(thing))
}

func noun(thing string) string { return strings.Join(prompt.Last(words(thing), 1), "") }

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// step is one action of the player's that reached the domain, with the cues on both sides of it.
type step struct {
	cite citation
	// act is a way's one spelling, whatever was typed.
	act           act
	way           *sdk.Way
	from, to      string
	before, after *sdk.Observation
	reply         string
	// points is the change in the score, unless it is only what any step earns or costs.
	points int64
	// afterGap says that turns before this one were left out of the run.
	afterGap bool
}

func stepsOf(m *sdk.Map, run *sdk.Run) []*step {
	var steps []*step
	var before *sdk.Turn
	var score prompt.Score
	gap := false
	for first, last := range sdk.Groups(run.GetTurns()) {
		points := score.Change(last.Observation)
		switch {
		case before == nil || first.Number != before.Number+1 || first.Actor == sdk.ByDomain:
			gap = gap || first.Number != 0
		case first.Actor == sdk.ByPlayer:
			s := &step{
				cite: citation{run.Number, first.Number}, act: actOf(first.Action), way: first.Observation.GetWay(),
				from: m.Place(before.Place).GetId(), to: m.Place(last.Place).GetId(),
				before: before.Observation, after: last.Observation, reply: first.Observation.GetText(), points: points, afterGap: gap,
			}
			if a := s.way.GetAction(); a.GetName() != "" {
				s.act = actOf(a)
			}
			if s.fatal() {
				// Death may have come in a turn that the domain typed afterwards.
				s.reply = last.Observation.GetText()
			}
			steps, gap = append(steps, s), false
		}
		before = last
	}
	discountWages(steps)
	return steps
}

// discountWages takes the points from the steps that got the usual reward, which teaches nothing of
// any one of them. That is the reward nearest to zero, of those that didn't end the run.
func discountWages(steps []*step) {
	usual := math.Inf(1)
	for _, s := range steps {
		if s.after.Reward != nil && s.after.Outcome == sdk.GoesOn && math.Abs(*s.after.Reward) < math.Abs(usual) {
			usual = *s.after.Reward
		}
	}
	for _, s := range steps {
		if s.placeless() || s.after.Reward != nil && *s.after.Reward == usual {
			s.points = 0
		}
	}
}

func (s *step) fatal() bool   { return s.after.GetOutcome() == sdk.Died }
func (s *step) refused() bool { return s.after.GetEffect() == sdk.EffectNone }
func (s *step) changed() bool { return s.after.GetEffect() == sdk.EffectChanged }
func (s *step) wasDark() bool { return s.before.GetScene().GetDark() }
func (s *step) isDark() bool  { return s.after.GetScene().GetDark() }

// exact reports whether the domain names its states. What an action does there is then down to the
// state and to chance, and to no earlier deed.
func (s *step) exact() bool { return s.before.GetScene().GetKey() != "" }

// placeless reports whether the domain gives rewards and no scenes, so that neither a reward nor a
// death can be put down to one step.
func (s *step) placeless() bool {
	return s.after.Reward != nil && s.before.Scene == nil && s.before.Field == nil
}

func (s *step) moved() bool {
	effect := s.after.GetEffect()
	return effect == sdk.EffectMoved || effect == sdk.EffectUnknown && s.from != s.to && s.from != "" && s.to != ""
}

func (s *step) gained() []string { return s.shifted(s.after, s.before) }
func (s *step) lost() []string   { return s.shifted(s.before, s.after) }

// shifted lists what one side of the step has beyond the other. What an inventory corrects in an
// unsure list is not the step's doing.
func (s *step) shifted(side, other *sdk.Observation) []string {
	if s.before.GetCarriedUnsure() && !s.after.GetCarriedUnsure() {
		return nil
	}
	return beyond(held(side), held(other))
}

// surelyCarried is what a lesson may say that the player had with it.
func (s *step) surelyCarried() []string {
	if s.before.GetCarriedUnsure() {
		return nil
	}
	return s.before.GetCarried()
}

// beyond lists the things that others lacks. One that only goes by a longer or a shorter name
// there is not among them.
func beyond(things, others []string) []string {
	renamed := without(others, things)
	return only(without(things, others), func(thing string) bool {
		return !slices.ContainsFunc(renamed, func(other string) bool { return sameThing(thing, other) })
	})
}

func sameThing(a, b string) bool {
	return a == b || strings.HasSuffix(a, " "+b) || strings.HasSuffix(b, " "+a)
}

// held lists what is carried, less any state in brackets: "lamp (lit)" is still the lamp.
func held(o *sdk.Observation) []string {
	names := make([]string, len(o.GetCarried()))
	for i, thing := range o.GetCarried() {
		names[i], _, _ = strings.Cut(thing, " (")
	}
	return names
}

// banner is a line that opens with a rule of stars or the like, and all that follows it.
var banner = regexp.MustCompile(`(?s)\n\s*[*=#_-]{3}.*`)

const longestQuote = 180

// quote is the start of a reply: whole sentences, where they fit.
func quote(reply string) string {
	text := display.Line(banner.ReplaceAllString(strings.TrimSpace(reply), ""), longestQuote)
	if end := strings.LastIndexAny(text, ".!?"); strings.HasSuffix(text, "…") && end > 30 {
		return text[:end+1]
	}
	return text
}

func without[T comparable](list, others []T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(v T) bool { return slices.Contains(others, v) })
}

func only[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(v T) bool { return !keep(v) })
}
