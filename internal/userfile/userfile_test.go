package userfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

const limit = 1 << 20

// read saves data in a file and parses that. An error reads "FILE:LINE: problem".
func read(t *testing.T, data string) (*Node, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "é f.yaml")
	if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
		t.Fatal(err)
	}
	text, err := ReadText(path, limit)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// outline writes a node in brackets, with every scalar in quotes.
func outline(n *Node) string {
	var items []string
	for _, item := range n.Items {
		items = append(items, strings.TrimPrefix(item.Key+":"+outline(item), ":"))
	}
	inside := strings.Join(items, " ")
	return map[Kind]string{Null: "null", Scalar: strconv.Quote(n.Text), List: "[" + inside + "]", Map: "{" + inside + "}"}[n.Kind]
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
		"tabs":            strings.ReplaceAll(clean, "  ", "\t"),
		"tab after colon": strings.ReplaceAll(clean, ": ", ":\t"),
		"trailing blanks": strings.ReplaceAll(clean, "\n", " \t\n"),
		"hard spaces":     strings.NewReplacer("  ", "\u00a0\u00a0", ": ", ":\u00a0", "- ", "-\u00a0").Replace(clean),
		"markers":         "---\n" + clean + "...\n",
		"merge key":       "about: café\n<<: {about: tea, limits: {for: 90 min}, rules: [one, two]}",
		"JSON, # comment": `{"about": "caf\u00e9", "limits": {"for": "90 min"}, # mine` + "\n" + `"rules": ["one", "two"]}`,
		"JSON, bare keys": "{about: café, # mine\nlimits: {for: '90 min'}, rules: [one, two,]}",
		"JSON":            "{\n\t\"about\": \"café\",\n\t\"limits\": {\"for\": \"90 min\",},\n\t\"rules\": [\"one\", \"two\",],\n}",
	} {
		t.Run(name, func(t *testing.T) {
			n, err := read(t, data)
			if err != nil {
				t.Fatal(err)
			}
			if got, want := outline(n), `{about:"café" limits:{for:"90 min"} rules:["one" "two"]}`; got != want {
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
	var stairs, wide string
	for i := range mostKeys + 1 {
		wide += fmt.Sprintf("k%d: 1\n", i)
	}
	for i := range 100 {
		stairs += strings.Repeat(" ", i) + "a:\n"
	}
	for name, c := range map[string]struct{ data, want string }{
		"duplicate":                {"a: 1\nb: 2\na: 3", `:3: "a" is already given on line 1`},
		"open quote":               {"a: 1\nb: \"x\n", ":2: this is not valid YAML"},
		"backslash":                {`a: "\d+"`, "single quotes"},
		"open bracket":             {"a: [1, 2\n", ":1: this is not valid YAML or JSON (did not find expected ',' or ']')"},
		"mixed indents":            {"a:\n  b: 1\n\tc: 2", ":3: this is not valid YAML or JSON (found"},
		"a tab, then spaces":       {"a:\n\tb: 1\n  c: 2", "line 2 is indented with a tab, and this one with spaces"},
		"tabs under a dash":        {"a:\n\t- b: 1\n\t\tc: 2", "; indent with spaces"},
		"Latin-1":                  {"a: 1\nb: caf\xe9", ":2: this is not UTF-8"},
		"UTF-16, no mark":          {"a\x00:\x00 \x001\x00", ":1: this is not UTF-8, nor UTF-16 with a byte-order mark"},
		"colours":                  {"a: 1\n\x1b[32mb: 2", `:2: this line holds the control character '\x1b'`},
		"version":                  {"%YAML 1.2\n---\na: 1", "; remove this line"},
		"code fence":               {"```yaml\na: 1\n```", "remove the code fence"},
		"JSON, comment first":      {"// mine\n{\n\"a\": 1}", slashMend},
		"JSON, comment inside":     {"{\"a\": 1,\n// mine\n\"b\": 2}", slashMend},
		"JSON, comment last":       {"{\"a\": [\n1 /* mine */]}", ":2: a comment would be read as text"},
		"curly quotes":             {"a: “x”", ":1: this is in curly quotes"},
		"two documents":            {"a: 1\n---\nb: 2", ":3: a second document"},
		"unknown alias":            {"a: *b", ":1: this is not valid YAML or JSON (unknown anchor"},
		"own alias":                {"a: &a [*a]", "holds its own alias"},
		"tag":                      {"a: !include b", ":1: tags such as"},
		"alias bomb":               {bomb, "more than 50000 values"},
		"text bomb":                {"a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", 50) + "]", ":2: with aliases written out"},
		"deep brackets":            {"a: " + strings.Repeat("[", 1000) + strings.Repeat("]", 1000), ":1: this is nested more than 32"},
		"deep dashes":              {strings.Repeat("- ", 1000), ":1: this is nested more than 32"},
		"deep indents":             {stairs, "nested more than 32"},
		"too large":                {strings.Repeat("#", limit+1), "larger than 1024 KiB"},
		"deep JSON":                {strings.Repeat(`[{"a":`, 100_000), "exceeded max depth"},
		"long JSON":                {`["a"` + strings.Repeat(",1", mostValues) + "]", "more than 50000 values"},
		"long list":                {strings.Repeat("- a\n", mostValues+1), "more than 50000 values"},
		"many keys":                {wide, ":501: there are more than 500 keys"},
		"many keys in braces":      {"{" + strings.ReplaceAll(wide, "\n", ",") + "}", "more than 500 keys"},
		"JSON, duplicate":          {"{\"a\": 1,\n\"a\": 2}", `:2: "a" is already given on line 1`},
		"JSON, no comma":           {"{\"a\": 1\n\"b\": 2}", ":2: this is not valid YAML or JSON"},
		"JSON, no comma in a list": {"[\"a\"\n\"b\"]", ":2: this is not valid YAML or JSON"},
		"JSON, cut short":          {"{\"a\": [1,\n2", ":2: this is not valid YAML or JSON"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := read(t, c.data)
			if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "é f.yaml") || !strings.Contains(err.Error(), "; ") {
				t.Errorf("got %v, want the file, %q and a mend", err, c.want)
			}
		})
	}
	if _, err := ReadText(filepath.Join(t.TempDir(), "none"), limit); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestSlashesInBracesAreNoComments(t *testing.T) {
	n, err := read(t, "{a: src/*.py, b: docs/*/x, c: x//y, d: http://h/p} # none of those")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := outline(n), `{a:"src/*.py" b:"docs/*/x" c:"x//y" d:"http://h/p"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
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

// decoded is a node as encoding/json gives it, with numbers and truth values as their text.
func decoded(n *Node) any {
	list, keyed := []any{}, map[string]any{}
	for _, item := range n.Items {
		value := decoded(item)
		list, keyed[item.Key] = append(list, value), value
	}
	switch {
	case n.Kind != Scalar:
		return map[Kind]any{List: list, Map: keyed}[n.Kind]
	case n.quoted:
		return n.Text
	case n.Text == "true" || n.Text == "false":
		return n.Text == "true"
	}
	return json.Number(n.Text)
}

// FuzzParse holds every error to its form, and every JSON document to what encoding/json makes of it.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		clean, "\xff\xfea\x00:\x00 \x001\x00", "a: &x {b: 1}\nz: *x # c", "{\"a\": [1,], # c\n}", "? a\n: |\n  b",
		"<<: [{a: 1}]\nb: !!str 1", `[{"a//b": [1.10, null, true, "\ud83d\ude00\/"], "": {}}]`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := decodeText("f", data)
		if err != nil {
			return
		}
		root, err := Parse("f", text)
		if err != nil {
			if mistake, ok := errors.AsType[*Error](err); !ok || mistake.Line < 1 || !strings.Contains(err.Error(), "; ") || !utf8.ValidString(err.Error()) {
				t.Fatalf("the error has no line or no mend: %#v", err)
			}
			return
		}
		if json.Valid([]byte(text)) {
			var want any
			d := json.NewDecoder(strings.NewReader(text))
			d.UseNumber()
			if err := d.Decode(&want); err != nil || !reflect.DeepEqual(decoded(root), want) {
				t.Errorf("got %#v, want %#v (%v)", decoded(root), want, err)
			}
		}
	})
}
