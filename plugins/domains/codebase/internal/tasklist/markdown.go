package tasklist

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/domains/codebase/internal/gate"
)

var (
	fence       = regexp.MustCompile("^\\s*(`{3,}|~{3,})([^`]*)$")
	comment     = regexp.MustCompile(`<!--.*?-->`)
	hashHeading = regexp.MustCompile(`^ {0,3}(#{1,6})\s+(.*?)[\s#]*$`)
	boldHeading = regexp.MustCompile(`^\*\*([^*]+)\*\*:?$`)
	underline   = regexp.MustCompile(`^(={3,}|-{3,})$`)
	checkbox    = regexp.MustCompile(`^(\s*)(?:(?:[-*+•–]|\d+[.)])\s*)?\[\s*([xX✓✔~/-]?)\s*\](?:\s+|$|\b)(.*)$`)

	taskHeading = regexp.MustCompile(`(?i)^(?:task|iteration)\s+(\d[\w.]*?)\s*[:.–—-]\s+(.*)$`)
	validation  = regexp.MustCompile(`(?i)^validation\s+commands?:?$`)
	backticked  = regexp.MustCompile("^\\s*(?:(?:[-*+]|\\d+[.)])\\s+(?:\\[.\\]\\s+)?[^`]*)?`([^`]+)`")
	notBlocking = regexp.MustCompile(`(?i)^\W*(optional|future|nice[ -]to[ -]haves?)($|[^\w-])|[(:/] *(optional|future|nice[ -]to[ -]have)\)?$`)
	ranked      = regexp.MustCompile(`(?i)\b(critical|high|low)[ -]priority|priority\W+(critical|high|low)\b`)

	specKitID = regexp.MustCompile(`^\**([Tt]\d+[a-z]?)\**:?\s+(\[[Pp]\]\s*)?(.*)$`)
	dependsOn = regexp.MustCompile(`(?i)\s*\(depends\s+on:?\s+([^)]*)\)`)
	idOrRange = regexp.MustCompile(`(?i)\b(T\d+[a-z]?)(?:\s*(?:-|–|to|through)\s*(T\d+))?\b`)
)

// row is a line of Markdown.
type row struct {
	number int
	text   string
	// level is a heading's, or 0. For a heading or a checkbox, words are what it says.
	level       int
	words       string
	box, ticked bool
	indent      int
	code        bool
}

// rowsOf leaves out comments, and finds no heading or checkbox in fenced code.
func rowsOf(text string) (rows []row) {
	var open string
	var hidden bool
	for i, line := range strings.Split(text, "\n") {
		r := row{number: i + 1, text: strings.TrimRight(line, " \t")}
		if found := fence.FindStringSubmatch(line); !hidden && (found != nil || open != "") {
			if open == "" {
				open = found[1]
			} else if found != nil && strings.HasPrefix(found[1], open) && strings.TrimSpace(found[2]) == "" {
				open = ""
			}
			r.code = true
		} else if r.text, hidden = uncomment(r.text, hidden); underline.MatchString(r.text) {
			if n := len(rows); n > 0 && rows[n-1].mayBeUnderlined() {
				rows[n-1].level, rows[n-1].words = 1+strings.Count(r.text[:1], "-"), rows[n-1].text
			}
			continue
		} else {
			r.classify()
		}
		r.indent = len(strings.ReplaceAll(r.text, "\t", "    ")) - len(strings.TrimLeft(strings.ReplaceAll(r.text, "\t", "    "), " "))
		rows = append(rows, r)
	}
	return rows
}

func (r row) mayBeUnderlined() bool {
	return r.text != "" && r.indent == 0 && r.level == 0 && !r.box && !r.code && !strings.HasPrefix(r.text, "- ") && !strings.Contains(r.text, ": ")
}

// uncomment takes HTML comments out of a line. Hidden says that one is open.
func uncomment(line string, hidden bool) (string, bool) {
	if hidden {
		var closed bool
		if _, line, closed = strings.Cut(line, "-->"); !closed {
			return "", true
		}
	}
	if line = comment.ReplaceAllString(line, ""); strings.HasPrefix(strings.TrimSpace(line), "<!--") {
		return "", true
	}
	return strings.TrimRight(line, " \t"), false
}

func (r *row) classify() {
	if found := hashHeading.FindStringSubmatch(r.text); found != nil {
		r.level, r.words = len(found[1]), oneLine(strings.ReplaceAll(found[2], "**", ""))
	} else if found := boldHeading.FindStringSubmatch(r.text); found != nil {
		r.level, r.words = 7, oneLine(strings.TrimSuffix(found[1], ":"))
	} else if found := checkbox.FindStringSubmatch(r.text); found != nil {
		r.box, r.ticked, r.words = true, found[2] != "" && !strings.ContainsAny(found[2], "~/-"), oneLine(found[3])
	}
}

// outline is the headings that a row lies under.
type outline []row

func (o *outline) enter(heading row) {
	*o = append(slices.DeleteFunc(*o, func(h row) bool { return h.level >= heading.level }), heading)
}

func (o outline) under(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(o, func(h row) bool { return pattern.MatchString(h.words) })
}

// task begins a task with what the headings say of it.
func (o outline) task(r row) Task {
	t := Task{Title: r.words, line: r.number, Claimed: r.ticked, Optional: o.under(notBlocking)}
	for _, h := range o {
		t.section = h.words
		if found := ranked.FindStringSubmatch(h.words); found != nil {
			t.priority = map[string]float64{"critical": -2, "high": -1, "low": 1}[strings.ToLower(found[1]+found[2])]
		}
	}
	if t.Optional {
		t.priority = 2
	}
	return t
}

func readMarkdown(text string) *List {
	rows, l := rowsOf(text), &List{Format: "a checklist"}
	sections := slices.ContainsFunc(rows, func(r row) bool { return r.level > 0 && taskHeading.MatchString(r.words) })
	var (
		o outline
		// open is the row that began the last task, while lines still belong to it.
		open *row
		// prose gathers the lines of each task, and first those of the whole.
		prose = [][]string{nil}
	)
	for i, r := range rows {
		if open != nil && (sections && r.level > 0 && r.level <= open.level || !sections && r.text != "" && r.indent <= open.indent+1) {
			open = nil
		}
		if r.level > 0 {
			o.enter(r)
		}
		switch heading := taskHeading.FindStringSubmatch(r.words); {
		case r.level > 0 && heading != nil:
			t := o.task(r)
			t.ID, t.Title = heading[1], heading[2]
			l.Tasks, open, prose = append(l.Tasks, t), &rows[i], append(prose, nil)
		case open != nil && r.box && r.words != "":
			t := &l.Tasks[len(l.Tasks)-1]
			if sections {
				t.Claimed = r.ticked && (t.Claimed || len(t.Criteria) == 0)
			}
			t.Criteria = append(t.Criteria, Criterion{Text: r.words})
		case open != nil && sections:
			prose[len(prose)-1] = append(prose[len(prose)-1], r.text)
		case open != nil:
			prose[len(prose)-1] = append(prose[len(prose)-1], strings.TrimSpace(r.text))
		case o.under(validation):
			if found := backticked.FindStringSubmatch(r.text); found != nil && !r.code && strings.TrimSpace(found[1]) != "" {
				l.Gates = append(l.Gates, gate.Gate{Run: found[1]})
			}
		case r.box && !sections:
			if r.words != "" {
				l.Tasks, open, prose = append(l.Tasks, o.task(r)), &rows[i], append(prose, nil)
			}
		case r.level == 1 && l.Title == "":
			l.Title = r.words
		case len(l.Tasks) == 0 && r.level == 0:
			prose[0] = append(prose[0], r.text)
		}
	}
	l.Description = paragraphs(prose[0])
	for i := range l.Tasks {
		l.Tasks[i].Description = paragraphs(prose[i+1])
	}
	if sections {
		l.Format = "a ralphex plan"
		l.chain(nil)
	} else {
		l.readSpecKit()
	}
	return l
}

var blankLines = regexp.MustCompile(`\n{3,}`)

func paragraphs(lines []string) string {
	return blankLines.ReplaceAllString(strings.TrimSpace(strings.Join(lines, "\n")), "\n\n")
}

// readSpecKit takes ids, [P] marks and needs out of the titles, if most titles begin with an id.
func (l *List) readSpecKit() {
	parallel := map[int]bool{}
	tasks, named := slices.Clone(l.Tasks), 0
	for i := range tasks {
		if found := specKitID.FindStringSubmatch(tasks[i].Title); found != nil {
			tasks[i].ID, tasks[i].Title, parallel[i] = strings.ToUpper(found[1][:1])+found[1][1:], found[3], found[2] != ""
			named++
		}
	}
	if named*2 <= len(tasks) || len(tasks) > mostTasks {
		return
	}
	index := func(id string) int {
		return slices.IndexFunc(tasks, func(t Task) bool { return strings.EqualFold(t.ID, id) })
	}
	for i := range tasks {
		t := &tasks[i]
		clause := dependsOn.FindStringSubmatch(t.Title)
		if clause == nil {
			continue
		}
		for _, found := range idOrRange.FindAllStringSubmatch(clause[1], mostTasks) {
			t.Title = dependsOn.ReplaceAllString(t.Title, "")
			if t.Needs = append(t.Needs, found[1]); found[2] == "" {
				continue
			}
			t.Needs = append(t.Needs, found[2])
			for j, last := index(found[1]), index(found[2]); j >= 0 && j < last && len(t.Needs) < mostTasks; j++ {
				if tasks[j].ID != "" {
					t.Needs = append(t.Needs, tasks[j].ID)
				}
			}
		}
	}
	l.Format, l.Tasks = "Spec Kit's tasks.md", tasks
	l.chain(parallel)
}

// chain has each task need the one before it. Parallel tasks that stand together in one section
// share a place in the chain. No task waits for one that doesn't block.
func (l *List) chain(parallel map[int]bool) {
	var before, beside []string
	for i := range l.Tasks {
		t := &l.Tasks[i]
		if len(beside) > 0 && (!parallel[i] || !parallel[i-1] || t.section != l.Tasks[i-1].section) {
			before, beside = beside, nil
		}
		t.Needs, t.priority = append(t.Needs, before...), 0
		if t.ID != "" && !t.Optional {
			beside = append(beside, t.ID)
		}
	}
}
