package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync"

	"github.com/cairn/cairn/explorer/internal/amend"
	"github.com/cairn/cairn/explorer/internal/goals"
	"github.com/cairn/cairn/explorer/internal/plan"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
)

// page is what a template is given. It reads only what the template asks it for.
type page struct {
	*records
	Tab, Version string
	// Report says that the page is a file, which holds only the runs in held, and no forms.
	Report bool
	held   map[uint32]bool

	req     *http.Request
	running bool
	state   func() (*sdk.State, error)
	marks   func() (amend.Marks, error)
}

func newPage(r *records, req *http.Request) *page {
	return &page{
		records: r, req: req, Version: r.version(), running: r.Running(), state: sync.OnceValues(r.State),
		marks: sync.OnceValues(func() (amend.Marks, error) { return amend.Read(r.Store) }),
	}
}

// Base is what the addresses of these records' pages begin with.
func (p *page) Base() string { return "/p/" + url.PathEscape(p.Name()) }

// number reads a number from the address, or gives 0.
func (p *page) number(key string) int {
	n, _ := strconv.ParseUint(p.req.FormValue(key), 10, 31)
	return int(n)
}

// link is a text that leads somewhere, unless that is not in a report.
type link struct {
	Text, URL string
	// Place is the id of the place that it leads to, if any.
	Place string
}

// RunLink leads to a run.
func (p *page) RunLink(run uint32) link {
	l := link{Text: fmt.Sprint("run ", run)}
	if !p.Report {
		l.URL = fmt.Sprint(p.Base(), "/runs/", run)
	} else if p.held[run] {
		l.URL = fmt.Sprint("#run-", run)
	}
	return l
}

func (p *page) turnLink(c *sdk.Citation) link {
	l := link{Text: fmt.Sprintf("run %d, turn %d", c.Run, c.Turn)}
	if !p.Report {
		l.URL = fmt.Sprintf("%s/runs/%d?turn=%d#r%[2]dt%d", p.Base(), c.Run, c.Turn)
	} else if p.held[c.Run] && c.Turn < turnsInReport {
		l.URL = fmt.Sprintf("#r%dt%d", c.Run, c.Turn)
	}
	return l
}

func (p *page) placeURL(id string) string {
	if p.Report {
		return "#map"
	}
	return p.Base() + "/map?place=" + url.QueryEscape(id)
}

// placeLink is zero for a place that is not on the map.
func (p *page) placeLink(m *sdk.Map, id string) link {
	place := m.Place(id)
	if place == nil {
		return link{}
	}
	return link{cmp.Or(plain(place.Name), place.Id), p.placeURL(place.Id), place.Id}
}

// Board is the goals, or nil if there have been none.
func (p *page) Board() (*goals.Board, error) {
	b := &goals.Board{}
	if err := p.Goals(b); err != nil || b.Session == 0 {
		return nil, err
	}
	return b, nil
}

// standing is how the records stand, over all sessions.
type standing struct {
	store.Usage
	// State is "running", "paused", "waiting", "stopped" or "killed".
	State           string
	Live            bool
	Session         store.Session
	Last            store.Run
	Turns           int64
	Places, Lessons int
	Best            *int64
	BestRun         uint32
	Board           *goals.Board
}

// Standing sums the sessions up.
func (p *page) Standing() (*standing, error) {
	sessions, err1 := p.Sessions()
	board, err2 := p.Board()
	last, err3 := p.Run(0)
	if errors.Is(err3, store.ErrNoRun) {
		last, err3 = &store.Run{}, nil
	}
	state, err4 := p.state()
	if err := cmp.Or(err1, err2, err3, err4); err != nil {
		return nil, err
	}
	s := &standing{State: "stopped", Last: *last, Board: board, Places: state.Map.Len()}
	for _, l := range state.Notebook.Lessons() {
		if l.Standing != sdk.Retired {
			s.Lessons++
		}
	}
	for _, session := range sessions {
		s.Session, s.Turns = *session, s.Turns+session.Turns
		s.Add(session.Usage)
		if score := session.BestScore; score != nil && (s.Best == nil || *score > *s.Best) {
			s.Best, s.BestRun = score, session.BestRun
		}
	}
	if last.Number > 0 && last.End == "" {
		if err := p.catchUp(s); err != nil {
			return nil, err
		}
	}
	switch {
	case s.Session.StopReason != "":
	case !p.running:
		s.State = "killed"
	case s.Session.Paused:
		s.State, s.Live = "paused", true
	case board != nil && board.Session == s.Session.Number && board.Status == plan.Waiting:
		s.State, s.Live = plan.Waiting, true
	default:
		s.State, s.Live = "running", true
	}
	return s, nil
}

// catchUp counts in the runs under way, which their session's record doesn't hold yet.
func (p *page) catchUp(s *standing) error {
	runs, err := p.allRuns()
	s.Turns = 0
	for _, run := range runs {
		if s.Turns += int64(run.Turns); run.Score != nil && (s.Best == nil || *run.Score > *s.Best) {
			s.Best, s.BestRun = run.Score, run.Number
		}
	}
	return err
}

// End is how a run ended, or why it has not.
func (p *page) End(run *store.Run) string {
	if run.End == "" && !p.running {
		return store.Word(sdk.Interrupted)
	}
	return cmp.Or(run.End, "running")
}

// pager leads through a long list.
type pager struct {
	Showing string
	Links   []link
}

// pageOf cuts out the page that holds an item, of so many items. at gives the address of the page
// that begins with an item.
func pageOf(item, items, size int, earlier, later string, at func(first int) string) (from, to int, p pager) {
	from = max(min(item, items-1), 0) / size * size
	to = min(from+size, items)
	if from > 0 {
		p.Links = append(p.Links, link{Text: "« " + earlier, URL: at(0)}, link{Text: "‹ Previous", URL: at(from - size)})
	}
	if to < items {
		p.Links = append(p.Links, link{Text: "Next ›", URL: at(to)}, link{Text: later + " »", URL: at((items - 1) / size * size)})
	}
	return from, to, p
}

// Part is the id of a part of a run. Only a report has several runs to tell apart.
func (p *page) Part(name string, run uint32) string {
	if p.Report {
		return fmt.Sprint(name, "-", run)
	}
	return name
}
