package web

import (
	"cmp"

	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/explorer/internal/view"
	"github.com/cairn/cairn/explorer/internal/view/mapview"
)

// standing is how the records stand, over all sessions.
type standing struct {
	*view.Status
	store.Usage
	// Last is the latest run, or zero.
	Last   store.Run
	Turns  int64
	Places int
	// Lessons counts this world's own that are in force, and Copied those from other worlds.
	Lessons, Copied int
	Best            *int64
	BestRun         uint32
	// Build says that the goals are work to land, and Scored that a best score means something.
	Build, Scored bool
	// Code says that the places are packages.
	Code bool
	// Noun is what a place is called, and Turn what a turn is.
	Noun, Turn string
}

// Standing sums the sessions up.
func (p *page) Standing() (*standing, error) { return p.standing() }

func (p *page) readStanding() (*standing, error) {
	status, err1 := view.ReadStatus(p.Store)
	known, err2 := p.known()
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	s := &standing{Status: status, Last: *cmp.Or(status.LastRun, &store.Run{}), Places: known.Map.Len()}
	for _, l := range view.ByWeight(known.State, false) {
		if l.Origin == "" {
			s.Lessons++
		} else {
			s.Copied++
		}
	}
	for _, session := range status.Sessions {
		s.Turns += session.Turns
		s.Add(session.Usage)
		if view.Beats(session.BestScore, s.Best) {
			s.Best, s.BestRun = session.BestScore, session.BestRun
		}
	}
	var err error
	if s.Last.Number > 0 && s.Last.End == "" {
		err = p.catchUp(s)
	}
	if p.running && s.Session == nil {
		s.State = "running"
	}
	s.Build = s.Progress != nil && s.Progress.Whole != nil
	s.Code = s.Build || len(known.Regions) > 0
	s.Noun, s.Turn = "place", "turn"
	if s.Build {
		s.Turn = "step"
	}
	if s.Code {
		s.Noun = "package"
	} else if len(mapview.Levels(known.Map)) > 0 {
		s.Noun = "state"
	}
	s.Scored = s.Best != nil && !s.Code && (*s.Best != 0 || s.Places > 1 && !p.layered())
	return s, err
}

// catchUp counts in the runs under way, which their session's record doesn't hold yet.
func (p *page) catchUp(s *standing) error {
	runs, err := p.allRuns()
	s.Turns = 0
	for _, run := range runs {
		s.Turns += int64(run.Turns)
		if view.Beats(run.Result(), s.Best) {
			s.Best, s.BestRun = run.Score, run.Number
		}
	}
	return err
}
