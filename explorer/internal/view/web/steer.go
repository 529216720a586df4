package web

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"

	"github.com/cairn/cairn/explorer/internal/config/plan"
	"github.com/cairn/cairn/explorer/internal/knowledge/amend"
	"github.com/cairn/cairn/explorer/internal/store"
)

const (
	largestForm  = 1 << 20
	longestWords = 4000
	mostAnswers  = 1000
)

// action does what a form asks, and says in a sentence whether that is done or queued.
type action func(p *page, text string) (string, error)

// answers keeps what was said to each form, so that one that comes twice is acted on once.
type answers struct {
	mu   sync.Mutex
	said map[string]string
}

func (a *answers) once(word string, act func() (string, error)) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if said := a.said[word]; said != "" {
		return said, nil
	}
	said, err := act()
	if a.said == nil || len(a.said) >= mostAnswers {
		a.said = map[string]string{}
	}
	if err == nil && word != "" {
		a.said[word] = said
	}
	return said, err
}

func steer(act action) func(http.ResponseWriter, *page) error {
	return func(w http.ResponseWriter, p *page) error {
		p.req.Body = http.MaxBytesReader(w, p.req.Body, largestForm)
		if err := p.req.ParseForm(); err != nil {
			return refusal{http.StatusBadRequest, err}
		}
		said, err := p.answers.once(p.req.PostFormValue("once"), func() (string, error) {
			return act(p, strings.TrimSpace(p.req.PostFormValue("text")))
		})
		if err != nil {
			return refusal{http.StatusBadRequest, err}
		}
		return render(w, "notice", map[string]any{"Status": "Done", "Reason": said})
	}
}

func checkLength(text string) error {
	if len(text) > longestWords {
		return errors.New("the text has " + count(len(text), "byte") + ", and the most is " + grouped(longestWords))
	}
	return nil
}

func coach(p *page, text string) (string, error) {
	if text == "" {
		return "", errors.New("the text is empty")
	}
	if err := checkLength(text); err != nil {
		return "", err
	}
	if !p.running {
		return "Queued: no session is running, so the player gets it at the first turn of the next.", p.Coach(text)
	}
	return "Queued: the player gets it at its next turn.", p.Coach(text)
}

var sessionOrders = map[string]string{
	store.Pause:    "The session is pausing. The bar says “paused” once its work has stopped.",
	store.Resume:   "The session carries on.",
	store.Stop:     "The session ends its run and wraps up.",
	store.Continue: "The session carries on.",
	store.Modify:   "Queued: the session reads the tasks again, and goes on only if it can. The bar says why not.",
	store.Cancel:   "The build ends.",
}

// order passes the user's word to the session that is running.
func order(p *page, text string) (string, error) {
	o := store.Order{Kind: p.req.PostFormValue("kind"), Text: text}
	s, err := p.Standing()
	if err != nil {
		return "", err
	}
	said := sessionOrders[o.Kind]
	switch answer := o.Kind == store.Continue || o.Kind == store.Modify; {
	case said == "":
		return "", errors.New("there is no such order")
	case !s.Live():
		return "", errors.New("no session is running")
	case (answer || o.Kind == store.Cancel) && s.Goals == nil:
		return "", errors.New("the session has no goals")
	case o.Kind == store.Continue && s.State != plan.Waiting:
		return "", errors.New("the session is not waiting at a checkpoint")
	case answer && text != "":
		said += " Later attempts get your guidance."
	}
	if err := checkLength(text); err != nil {
		return "", err
	}
	return said, p.Order(o)
}

// onTask carries out the user's word on a task, or queues it.
func (decide Decider) onTask(p *page, text string) (string, error) {
	o := store.Order{Kind: p.req.PostFormValue("kind"), Task: p.req.PostFormValue("task"), Text: text}
	if err := checkLength(text); err != nil {
		return "", err
	}
	switch o.Kind {
	case store.Retry:
		return retry(p, o)
	case store.Accept, store.Reopen:
		// A landing is not to be cut short by a closed tab.
		return decide(context.WithoutCancel(p.req.Context()), p.Name(), o)
	}
	return "", errors.New("there is no such order")
}

func retry(p *page, o store.Order) (string, error) {
	progress, err := p.Progress()
	if err != nil {
		return "", err
	}
	if progress == nil {
		return "", errors.New("there are no goals")
	}
	if err := progress.Retry(o.Task, o.Text); err != nil {
		return "", err
	}
	if !p.running {
		return "Queued: the task gets its tries again in the next session.", p.Order(o)
	}
	return "Queued: the task gets its tries again from the next iteration.", p.Order(o)
}

var amendmentsDone = map[string]string{
	"add": "Added.", "correct": "Corrected.", "retire": "Retired. It can be restored from the retired lessons.",
	"restore": "Restored.", "rename": "Renamed.", "merge": "Merged.",
}

func putRight(p *page, text string) (string, error) {
	form := p.req.PostFormValue
	receipt, err := amend.Submit(p.Store, amend.Amendment{
		Kind: form("kind"), Lesson: form("lesson"), Place: form("place"), Into: form("into"), Text: text, EveryWorld: form("every_world") != "",
	})
	if receipt.Waits {
		return "Queued: the session makes the change before its next run.", err
	}
	return amendmentsDone[form("kind")], err
}
