package yamlfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func readBytes(t *testing.T, data string) (*Node, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "é f.yaml")
	if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func asJSON(t *testing.T, n *Node) string {
	t.Helper()
	data, err := json.Marshal(n.Value())
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

const clean = "about: café\nlimits:\n  for: 90 min\nrules:\n  - one\n  - two\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	wide := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		text, err := unicode.UTF16(order, bom).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, data := range map[string]string{
		"clean":           clean,
		"byte-order mark": "\ufeff" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16 LE":       wide(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 BE":       wide(unicode.BigEndian, unicode.UseBOM),
		"UTF-16, no mark": wide(unicode.LittleEndian, unicode.IgnoreBOM),
		"tabs":            strings.ReplaceAll(clean, "  ", "\t"),
		"tab after colon": strings.ReplaceAll(clean, ": ", ":\t"),
		"trailing blanks": strings.ReplaceAll(clean, "\n", " \t\n"),
		"hard spaces":     strings.NewReplacer("  ", "\u00a0\u00a0", ": ", ":\u00a0", "- ", "-\u00a0").Replace(clean),
		"markers":         "%YAML 1.2\n---\n" + clean + "...\n",
		"merge key":       "<<: {about: café, rules: []}\nlimits:\n  for: 90 min\nrules: [one, two]",
		"JSON": `// mine
{	"about": "café", /* a
	b */ "limits": {"for": "90 min",},
	"rules": ["one", "two",], // "c"
}`,
	} {
		t.Run(name, func(t *testing.T) {
			n, err := readBytes(t, data)
			if err != nil {
				t.Fatal(err)
			}
			if got, want := asJSON(t, n), `{"about":"café","limits":{"for":"90 min"},"rules":["one","two"]}`; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestBadFilesNameLineAndMend(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 20; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	var stairs string
	for i := range 100 {
		stairs += strings.Repeat(" ", i) + "a:\n"
	}
	for name, c := range map[string]struct{ data, want string }{
		"duplicate":     {"a: 1\nb: 2\na: 3", `:3: "a" is already given at`},
		"open quote":    {"a: 1\nb: \"x\n", ":2: this is not valid YAML"},
		"backslash":     {`a: "\d+"`, "single quotes"},
		"open bracket":  {"a: [1, 2\n", "close each bracket"},
		"mixed indents": {"a:\n  b: 1\n\tc: 2", ":3: this line is indented with a tab and line 2"},
		"Latin-1":       {"a: 1\nb: caf\xe9", ":2: this is not UTF-8"},
		"curly quotes":  {"a: “x”", ":1: this is in curly quotes"},
		"two documents": {"a: 1\n---\nb: 2", ":3: a second document"},
		"unknown alias": {"a: *b", ":1: *b names no anchor"},
		"own alias":     {"a: &a [*a]", ":1: *a names no anchor"},
		"tag":           {"a: !include b", ":1: tags such as"},
		"alias bomb":    {bomb, "more than 10000 keys and values"},
		"text bomb":     {"a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", 20) + "]", ":2: the file has more than"},
		"deep brackets": {strings.Repeat("[", 50_000), ":1: this is nested more than 32"},
		"deep dashes":   {strings.Repeat("- ", 50_000), ":1: this is nested more than 32"},
		"deep indents":  {stairs, "nested more than 32"},
		"too large":     {strings.Repeat("#", maxSize+1), "larger than 256 KiB"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := readBytes(t, c.data)
			if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "é f.yaml") || !strings.Contains(err.Error(), "; ") {
				t.Errorf("got %v, want the file, %q and a mend", err, c.want)
			}
		})
	}
	if _, err := Read(filepath.Join(t.TempDir(), "none")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestScalarsFollowYAML12(t *testing.T) {
	n, err := Parse("f", "v:\n"+`- [010, -0, 1_000, .5, 1e3, 18446744073709551615, no, True, "7", !!str 7, ~, .inf, 1e999, "a // b"]`+"\n- |\n  x\n  \ty\n")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := asJSON(t, n.Get("v")), `[[10,0,1000,0.5,1000,18446744073709551615,"no",true,"7","7",null,".inf","1e999","a // b"],"x\n\ty\n"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDecode(t *testing.T) {
	for text, want := range map[string]string{
		"Run-Turns: 20,000\nFOR: 2 hours\ncost: 1.5\nrules: one": "20000 2h0m0s 1.5 [one]",
		"runTurns: 1e3\nfor:\nrules: [1.10, no]":                 "1000 0s 0 [1.10 no]",
		"run_trns: 1":                                            `f:1: unknown key "run_trns"; did you mean "run_turns"?`,
		"zebra: 1":                                               "use one of: cost, for, rules, run_turns",
		"for: 1s\nFor: 2s":                                       `f:2: "For" is already given at f:1`,
		"run_turns: 20.000":                                      "must be a whole number",
		"run_turns: -1":                                          "must be a whole number",
		"cost: 1,5":                                              "must be a number",
		"cost: .nan":                                             "must be a number",
		"\nfor: 30":                                              `f:2: the duration "30" has no unit`,
		"rules:\n  - a\n  - Beware: it":                          "f:3: this must be text",
		"cost: 1\nfor:1s":                                        "f:2: this is not valid YAML",
		"- a":                                                    "must be keys and values",
	} {
		var (
			turns int64
			span  time.Duration
			cost  float64
			rules []string
		)
		n, err := Parse("f", text)
		if err == nil {
			err = n.Decode(Fields{"run_turns": &turns, "for": &span, "cost": &cost, "rules": &rules})
		}
		got := fmt.Sprint(turns, span, cost, rules)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestParseDuration(t *testing.T) {
	for _, text := range []string{"90 min", "1h30m", "1.5 Hours", "1 hour and 30 minutes", "1 hr, 30 mins.", " 5400s ", "90\u00a0min"} {
		if got, err := ParseDuration(text); got != 90*time.Minute || err != nil {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "90", "-5m", "1,5h", "1h30", "1:30", "2 months", "999999 days"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func TestSuggest(t *testing.T) {
	known := []string{"base_url", "caves", "reflector", "recorder", "story"}
	for word, want := range map[string]string{
		"cvaes": "caves", "CAVES": "caves", "reflecter": "reflector", "url": "base_url", "storry": "story", "zork": "", "": "", "s": "",
	} {
		if got := Suggest(word, known); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}

func TestEditKeepsTheRest(t *testing.T) {
	for _, c := range []struct{ text, path, value, want string }{
		{"", "a.b.c", "1", "a:\n  b: {c: 1}\n"},
		{"# top\n", "a", "x y", "# top\na: \"x y\"\n"},
		{"A:   # one\n    b: 1   # two\n\n# three\nz: 1\n", "a.b", "2", "A:   # one\n    b: 2   # two\n\n# three\nz: 1\n"},
		{"a:\n    b: 1\n\n# three\nz: 1\n", "a.c", "'3'", "a:\n    b: 1\n    c: \"3\"\n\n# three\nz: 1\n"},
		{"a: {b: \"#1\"} # note\n", "a.c", "http://h:1/v1", "a: {b: \"#1\", c: \"http://h:1/v1\"} # note\n"},
		{"a: {\n  b: 1, # inner\n}\nz: 1\n", "a.b", "2", "# inner\na: {b: 2}\nz: 1\n"},
		{"a:\n  b: 1 # why\n  c: 2\n", "a.b", "", "a:\n  # why\n  c: 2\n"},
		{"a:\n  b: 1\n", "a.b", "", "\n"},
		{"a: 1\n", "b.c", "", "a: 1\n"},
		{"a:\n- 1\n- 2\nz: 1\n", "a", "[3]", "a: [3]\nz: 1\n"},
		{"a:\n  # b: 1\nz: 1\n", "a.c", "2", "a:\n  c: 2\n  # b: 1\nz: 1\n"},
		{"a:\n\tb: 1\n", "a.c", "2", "a:\n  b: 1\n  c: 2\n"},
		{"// mine\n{\"a\": {\"b\": 1}} # too", "a.c", "2", "# mine\n# too\na:\n  b: 1\n  c: 2\n"},
		{"a: &x {b: 1}\nz: *x\n", "z.b", "2", "a: &x {b: 1}\nz: {b: 2}\n"},
		{"a: &x {b: 1}\nz: *x\n", "a.b", "2", "by hand"},
		{"a: 1\n", "a.b", "2", "has no keys in it"},
	} {
		value, err := ParseValue("arg", c.value)
		if err != nil {
			t.Fatal(err)
		}
		got, err := Edit("f", c.text, strings.Split(c.path, "."), value)
		if err == nil && got != c.want || err != nil && (strings.HasSuffix(c.want, "\n") || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%q with %s=%s: got %q, %v; want %q", c.text, c.path, c.value, got, err, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{clean, "a: &x {b: 1}\nz: *x # c", "{\"a\": [1,], // c\n}", "? a\n: |\n  b", "<<: [{a: 1}]\nb: !!str 1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		text, err := decodeText("f", []byte(data))
		var n *Node
		if err == nil {
			n, err = Parse("f", text)
		}
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f:") {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		asJSON(t, n)
		if edited, err := Edit("f", text, []string{"a", "b"}, Text("", "v")); err == nil {
			if _, err := Parse("f", edited); err != nil {
				t.Errorf("an edit broke the file: %v", err)
			}
		}
	})
}
