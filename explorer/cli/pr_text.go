package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/build/goals"
	"github.com/cairn/cairn/internal/display"
)

// longestSection keeps a pull request's five sections within GitHub's 65,536 characters.
const longestSection = 12_000

// proposal gives the title and the text of a pull request.
func proposal(b *goals.Progress) (title, body string) {
	var first, changed, proven, unproven, left []string
	title = b.Whole.Title
	tasks := b.WithUnlisted()
	for _, t := range tasks {
		item := func(lines ...string) string {
			return "- " + inert(t.Title) + ": " + inert(strings.Join(lines, "; ")) + "\n"
		}
		if !t.Done() {
			left = append(left, item(t.Status, cmp.Or(t.Reason, "not attempted")))
		}
		if !t.HasCommit() {
			continue
		}
		if eye := slices.Concat(t.Doubts, t.Notices); len(eye) > 0 {
			first = append(first, item(eye...))
		}
		changed = append(changed, fmt.Sprintf("- %s (%s): %s\n", inert(t.Title), inert(t.Where), inert(display.Line(strings.Join(t.Files, ", "), 300))))
		switch shown := slices.DeleteFunc(slices.Clone(t.Proof), func(line string) bool { return line == goals.ByUser }); {
		case t.Status != goals.Passed:
			unproven = append(unproven, item(t.Reason))
		case len(shown) > 0:
			proven = append(proven, item(shown...))
		case t.Accepted:
			unproven = append(unproven, item("no check shows it done; it was accepted by hand"))
		default:
			unproven = append(unproven, item("its gates were green, and no more is on record"))
		}
		for _, check := range t.Criteria {
			if check.Unchecked {
				unproven = append(unproven, item("nothing checked “"+check.Text+"”"))
			}
		}
		if len(tasks) == 1 {
			title = t.Title
		}
	}
	return title, section("Look first", first) + section("What changed", changed) + section("What proves it", proven) +
		section("What is not proven", unproven) + section("Not done", left)
}

func section(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	text := "## " + heading + "\n\n"
	for i, item := range items {
		if len(text)+len(item) > longestSection {
			return text + fmt.Sprintf("- and %d more\n\n", len(items)-i)
		}
		text += item
	}
	return text + "\n"
}

// inert keeps text from being taken for markup, or for a mention of someone.
func inert(text string) string {
	return strings.ReplaceAll(markup.ReplaceAllString(oneLine(text), `\$0`), "@", "@\u200b")
}
