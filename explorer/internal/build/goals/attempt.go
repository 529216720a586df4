package goals

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

const longestReport = 16 << 10

// Open is an attempt that has yet to be settled. It is stored, so that another session can do so.
type Open struct {
	Run uint32 `json:"run"`
	// Judged says that the attempt costs a try. One that was cut short, or met a fault, doesn't.
	Judged bool `json:"judged"`
	// Outcome is the status that it earns if it lands, or is held. Empty is Passed.
	Outcome string `json:"outcome,omitempty"`
	// Accepted says that it was settled once, and that the user has since accepted its work.
	Accepted bool `json:"accepted,omitempty"`
	// Land says that its work is to land, and Account gives the evidence.
	Land    bool   `json:"land"`
	Account string `json:"account,omitempty"`
}

// Begin opens an attempt at a task.
func (t *Task) Begin(run uint32) { t.Begun, t.Open = t.Begun+1, &Open{Run: run} }

// Attempt is the open attempt at a task, as plugins get it.
func (p *Progress) Attempt(t *Task) *sdk.Attempt {
	var feedback []string
	previous := t.LastRun
	if p.Limits.Afresh && t.Rejected {
		previous = 0
	} else if t.Feedback != "" {
		feedback = append(feedback, "The last attempt did not pass.\n"+t.Feedback)
	}
	if t.Reopened != "" {
		feedback = append(feedback, "This task passed once, but "+t.Reopened+". Do what it asks now.")
	}
	for _, note := range append(p.Guidance[:len(p.Guidance):len(p.Guidance)], t.Notes...) {
		feedback = append(feedback, "The user says: "+note)
	}
	for _, id := range t.Goal.Needs {
		if need := p.find(id); need != nil && need.Report != "" {
			feedback = append(feedback, fmt.Sprintf("The report of %s (%s):\n%s", id, need.Title, need.Report))
		}
	}
	return &sdk.Attempt{Goal: t.Goal.Goal, Number: t.Begun, PreviousRun: previous, Feedback: strings.Join(feedback, "\n\n")}
}

// Requests gives what the findings ask of the player that it has not been asked before.
func (t *Task) Requests(findings []*sdk.Finding) (requests []string) {
	asked := slices.Clone(t.Asked)
	for _, f := range findings {
		if f.Request != "" && !slices.Contains(asked, f.Name) {
			requests, t.Asked = append(requests, display.Ends(f.Request, longestDetail)), append(t.Asked, f.Name)
		}
	}
	return requests
}

// Settlement is what the domain is asked to do with a task's open attempt.
func (p *Progress) Settlement(t *Task) *sdk.SettleRequest {
	open := t.Open
	unsure := !open.Accepted && (open.Outcome == Unproven || len(t.Notices) > 0)
	others := slices.ContainsFunc(p.WithUnlisted(), func(other *Task) bool { return other != t && other.withholds() })
	return &sdk.SettleRequest{
		Run: open.Run, Attempt: p.Attempt(t), Land: open.Land, Account: open.Account, Accepted: open.Accepted, Withhold: unsure || others,
	}
}

// Judge records what the evidence on the open attempt comes to.
func (t *Task) Judge(c Conclusion, work *sdk.Work) {
	t.Open.Judged, t.Open.Outcome, t.Open.Account = true, c.Outcome, c.Account()
	t.Open.Land = c.Green() && c.Outcome != Held
	t.Proof, t.Doubts, t.Notices = c.proof, c.doubts, slices.Concat(t.Inherited, c.notices)
	t.Criteria, t.Reason, t.Feedback = c.Checklist, c.Reason(), c.Feedback()
	t.Files, t.Report = work.GetFiles(), display.Ends(work.GetReport(), longestReport)
}

// Settle closes the open attempt. Only work that has landed finishes a task. With no limit on
// tries, a task is never skipped.
func (p *Progress) Settle(t *Task, result *sdk.SettleResponse, tries int64) {
	open := t.Open
	t.Open, t.LastRun, t.Where = nil, open.Run, cmp.Or(result.Where, t.Where)
	t.Rejected = open.Judged && !open.Land
	if !open.Judged {
		return
	}
	if !open.Accepted {
		t.Attempts, t.Tries = t.Attempts+1, t.Tries+1
	}
	switch {
	case open.Land && result.Landed:
		t.Where = result.Where
		t.finish(cmp.Or(open.Outcome, Passed))
		if open.Accepted {
			t.accept()
		}
		if result.Reason != "" {
			p.Concerns = append(p.Concerns, t.ID+": "+firstLine(result.Reason))
		}
		p.block()
		return
	case open.Accepted:
		t.Reason = "you accepted it, but it could not land: " + firstLine(result.Reason)
		return
	case open.Land:
		t.Feedback = "It was green, but could not land: " + display.Ends(result.Reason, longestDetail)
		t.Reason = firstLine(t.Feedback)
	case open.Outcome == Held:
		t.Status, t.Feedback = Held, "It was held back: "+t.Reason
		p.block()
		return
	}
	if tries > 0 && t.Tries >= tries {
		t.Status = Skipped
		p.block()
	}
}

func (t *Task) finish(outcome string) {
	t.Status, t.Feedback, t.Reopened, t.Disowned = outcome, "", "", false
	t.Landed, t.Digest = time.Now(), digest(t.Goal.Goal)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return display.Ends(line, 300)
}
