package agent

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/cairn/cairn/plugins/internal/prompt"
)

// trouble is what went wrong with the CLI itself. Its kind is never read from what a model said or
// a command printed.
type trouble struct {
	kind troubleKind
	text string
	// resets is when a limit ends, if the CLI gave that as a time.
	resets time.Time
}

type troubleKind int

const (
	none troubleKind = iota
	failed
	limited
	loggedOut
	notFound
)

const (
	// margin is added to a limit's end, since clocks differ and times are given to the minute.
	margin      = time.Minute
	longestWait = 8 * 24 * time.Hour
)

var (
	aboutCredit = regexp.MustCompile(`(?i)insufficient.(?:quota|credit|balance)|credit balance|quota exceeded\. check your plan`)
	aboutLimit  = regexp.MustCompile(`(?i)usage.limit|rate.?limit|hit your .{0,20}limit|too many requests|quota|resource.exhausted|exhausted your capacity|\b429\b`)
	aboutLogin  = regexp.MustCompile(`(?i)\b401\b|unauthori[sz]ed|unauthenticated|auth(?:entication)?.?(?:error|failed)|failed to authenticate|not logged in|` +
		`(?:log|sign) ?in again|run /login|(?:invalid|incorrect|missing|no) (?:x-)?api.key|api.key (?:is )?(?:not valid|missing|invalid)|missing environment variable`)

	resetsAfter = regexp.MustCompile(`(?i)(?:again|retry|resets?) (?:in|after) ((?:[\d.]+ ?[a-z]+,? ?(?:and )?)+)`)
	amount      = regexp.MustCompile(`([\d.]+) ?(ms|[dhms])`)
	resetsAt    = regexp.MustCompile(`again at (?:(\w{3} \d+)\w\w(, \d{4}) )?(\d+:\d\d [AP]M)`)
	units       = map[string]time.Duration{"d": 24 * time.Hour, "h": time.Hour, "m": time.Minute, "s": time.Second, "ms": time.Millisecond}
)

// fail notes the message of an error event that ends the CLI's work.
func (a *account) fail(message string) {
	kind := failed
	switch {
	case aboutCredit.MatchString(message):
		kind = loggedOut // No wait mends an account that has run out of money.
	case aboutLimit.MatchString(message):
		kind = limited
	case aboutLogin.MatchString(message):
		kind = loggedOut
	}
	if !a.trouble.final() {
		a.trouble = trouble{kind: kind, text: cmp.Or(prompt.Clip(message, 400), "it gave no reason")}
	}
}

// final reports whether there is no point in letting the CLI go on.
func (t trouble) final() bool { return t.kind > failed }

// troubleIn adds to the CLI's error events what its exit shows.
func (s *settings) troubleIn(state state) trouble {
	if state.trouble.kind != none || !state.exited || state.exit.Success() {
		return state.trouble
	}
	t := trouble{kind: failed, text: strings.TrimSuffix(state.exit.String()+": "+state.lastWords, ": ")}
	switch status := state.exit.ExitCode(); {
	case s.preset != nil && status == s.preset.loginStatus:
		t.kind = loggedOut
	case strings.HasPrefix(state.lastWords, "bwrap: ") || s.script == "" && (status == 126 || status == 127):
		t.kind = notFound
	}
	return t
}

// wait is how long a limit has yet to last, or otherwise if the CLI didn't say.
func (t trouble) wait(now time.Time, otherwise time.Duration) time.Duration {
	resets := t.resets
	if resets.IsZero() {
		resets = resetIn(t.text, now)
	}
	if resets.IsZero() {
		return otherwise
	}
	left := max(resets.Sub(now), 0)
	return min(left+margin, longestWait)
}

func resetIn(message string, now time.Time) time.Time {
	if m := resetsAfter.FindStringSubmatch(message); m != nil {
		for _, part := range amount.FindAllStringSubmatch(strings.ToLower(m[1]), -1) {
			n, _ := strconv.ParseFloat(part[1], 64)
			now = now.Add(time.Duration(min(n, 1e5) * float64(units[part[2]])))
		}
		return now
	}
	m := resetsAt.FindStringSubmatch(message)
	if m == nil {
		return time.Time{}
	}
	at, _ := time.ParseInLocation("Jan 2, 2006 3:04 PM", cmp.Or(m[1]+m[2], now.Format("Jan 2, 2006"))+" "+m[3], now.Location())
	return at
}
