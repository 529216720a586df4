package scout

import "slices"

// skim shortens a trail by what can hardly matter: the turns that did nothing, the walks that came back
// to where they began with nothing done, and things that were parted with and at once taken back.
// A bold skim also leaves out the long shots that many lives have done since. It keeps much more than a
// plan does, and asks nothing of the map.
func (s *scout) skim(steps []step, bold bool) []step {
	kept := []step{steps[0]}
	for _, was := range steps[1:] {
		switch {
		case !was.kind.acts() && len(was.gains) == 0:
		case was.score != kept[len(kept)-1].score:
			kept = append(kept, was)
		case bold && was.kind == changed && len(was.gains) > 0 && !slices.ContainsFunc(was.gains, s.mayMatter):
		case was.kind == moved && len(was.gains) == 0:
			kept = walkOn(kept, was)
		default:
			if i := s.undoneBy(kept, was); i > 0 {
				kept = slices.Delete(kept, i, i+1)
			} else {
				kept = append(kept, was)
			}
		}
	}
	return kept
}

// mayMatter reports whether a fact is other than a long shot that is no longer new, and that spent nothing.
func (s *scout) mayMatter(id factID) bool {
	const few = 3
	f := s.facts.get(id)
	return s.isPlausible(id) || f.Lives < few || len(f.Spends) > 0 || f.Sought.Wins > 0
}

// walkOn adds a move to some steps or, if it closes an idle round, takes that round off them.
func walkOn(steps []step, move step) []step {
	for i, was := range slices.Backward(steps) {
		if was.place == move.place && was.score == move.score && i < len(steps)-1 {
			return steps[:i+1]
		}
		if was.kind != moved || len(was.gains) > 0 {
			break
		}
	}
	return append(steps, move)
}

// undoneBy finds the step that has just parted with a thing that another takes back, or gives 0.
func (s *scout) undoneBy(steps []step, taking step) int {
	i := len(steps) - 1
	last := steps[i]
	if i == 0 || len(taking.gains) != 1 || last.kind != changed || last.score != steps[i-1].score {
		return 0
	}
	thing := s.facts.get(taking.gains[0])
	spent := slices.ContainsFunc(last.gains, func(id factID) bool { return s.facts.get(id).Spends.has(thing.ID) })
	if thing.isThing() && (spent || last.action == s.leaving(thing)) {
		return i
	}
	return 0
}
