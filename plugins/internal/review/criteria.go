// Package review is what the evaluator and the judge share: settling criteria on the domain's
// findings, by rules or by one question to a model.
package review

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// The names of a verdict's marks.
const (
	Complete     = "complete"
	Looks        = "looks"
	Placeholders = "placeholders"
)

const (
	// Full is the best mark.
	Full = 10
	// NeedsModel opens the summary of a criterion that no change to the work can meet.
	NeedsModel = "rules can't judge this"
	// UsersToMend opens the point that goes with such a criterion.
	UsersToMend = "Only the user can mend this"
	// document names a finding whose detail is the text to check against.
	document = "document"
)

// Criteria lists those of a goal's criteria that a reviewer settles.
func Criteria(goal *sdk.Goal) []*sdk.Criterion {
	return slices.DeleteFunc(slices.Clone(goal.GetCriteria()), func(c *sdk.Criterion) bool { return c.Proof != sdk.ByReview })
}

// Failed lists the findings that failed.
func Failed(findings []*sdk.Finding) []*sdk.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f *sdk.Finding) bool { return f.Passed })
}

// exhibit is what the domain has handed over for one criterion.
type exhibit struct{ screenshot, reference, document bool }

func exhibitFor(c *sdk.Criterion, findings []*sdk.Finding) (e exhibit) {
	for _, f := range findings {
		if f.Criterion == c.Id {
			e.screenshot = e.screenshot || len(f.Images) > 0
			e.reference = e.reference || len(f.References) > 0
			e.document = e.document || f.Name == document
		}
	}
	return e
}

// ByRules settles a review's criteria without a model, and adds their findings to the verdict.
// wanting, unless it is empty, says why none can pass. A criterion that only a model could
// settle, or that nothing speaks for, also gets a point.
func ByRules(slot string, r *sdk.Review, wanting string, v *sdk.Verdict) {
	for _, c := range Criteria(r.Goal) {
		f := &sdk.Finding{Name: slot, Criterion: c.Id}
		var mend *sdk.Point
		giveModel := func(sort string) *sdk.Point {
			return &sdk.Point{File: "ledger.yaml", Change: fmt.Sprintf("%s: give the %s %s, to judge %q.", UsersToMend, slot, sort, c.Text)}
		}
		switch e := exhibitFor(c, r.Findings); {
		case e.reference:
			f.Summary = NeedsModel + ": it takes a vision model to say whether the screenshot is better than its reference"
			mend = giveModel("a vision model")
		case e.document:
			f.Summary, mend = NeedsModel+": it takes a model to check the work against the document", giveModel("a model")
		case wanting != "":
			f.Summary = "by rules: " + wanting
		case e.screenshot:
			f.Passed, f.Summary = true, "by rules: a screenshot was taken and the gates are green; no model looked at it"
		case r.Goal.Research:
			f.Passed, f.Summary = true, "by rules: there is a report; no model read it"
		case len(r.Findings) == 0:
			f.Summary, mend = NeedsModel+": no gate ran, so there is nothing to go by", giveModel("a model")
		default:
			f.Passed, f.Summary = true, "by rules: the gates are green; no model read the work"
		}
		v.Findings = append(v.Findings, f)
		if mend != nil {
			v.Points = append(v.Points, mend)
		}
	}
}

// Rejects reports whether a verdict has a mark below the pass mark, or a failed finding.
func Rejects(v *sdk.Verdict, passMark uint32) bool {
	for _, mark := range v.Marks {
		if mark < passMark {
			return true
		}
	}
	return len(Failed(v.Findings)) > 0
}
