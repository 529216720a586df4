package gate

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/net/html/charset"
)

const largestReport = 256 << 20

type testCase struct {
	Class    string    `xml:"classname,attr"`
	Name     string    `xml:"name,attr"`
	Failures []failure `xml:"failure"`
	Errors   []failure `xml:"error"`
	Skipped  *struct{} `xml:"skipped"`
}

type failure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// reportsIn lists the plain files that match a pattern.
func reportsIn(root *os.Root, pattern string) (names []string) {
	_ = doublestar.GlobWalk(root.FS(), path.Clean(pattern), func(name string, entry fs.DirEntry) error {
		if entry.Type().IsRegular() {
			names = append(names, name)
		}
		return nil
	}, doublestar.WithNoFollow())
	return names
}

func removeReports(folder, pattern string) {
	if root, err := os.OpenRoot(folder); err == nil {
		defer root.Close()
		for _, name := range reportsIn(root, pattern) {
			_ = root.Remove(name)
		}
	}
}

// readReports counts the tests in JUnit XML files, and gives the text of each failure.
func readReports(folder, pattern string) (t Tests, failures []string, err error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return t, nil, err
	}
	defer root.Close()
	for _, name := range reportsIn(root, pattern) {
		cases, err := readCases(root, name)
		if err != nil {
			return t, nil, fmt.Errorf("%s is not JUnit XML: %w", name, err)
		}
		t.Seen = true
		for _, c := range cases {
			full, verdict := strings.TrimPrefix(c.Class+"."+c.Name, "."), "PASS"
			name, _, _ := strings.Cut(full, "[")
			if wrong := slices.Concat(c.Failures, c.Errors); len(wrong) > 0 {
				verdict, failures = "FAIL", append(failures, full+": "+cmp.Or(strings.TrimSpace(wrong[0].Text), wrong[0].Message))
			} else if c.Skipped != nil {
				verdict = "SKIP"
			}
			if verdict == "FAIL" && len(c.Errors) > 0 && c.Errors[0].Message == "collection failure" {
				// This is a file that pytest couldn't import, and not a test that must go on running.
				t.Failed, t.Failures = t.Failed+1, append(t.Failures, full)
				continue
			}
			t.record(verdict, name, full)
		}
	}
	if !t.Seen {
		err = fmt.Errorf("it wrote no report at %s", pattern)
	}
	return t, failures, err
}

func readCases(root *os.Root, name string) (cases []testCase, err error) {
	f, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	decoder := xml.NewDecoder(io.LimitReader(f, largestReport))
	decoder.CharsetReader = charset.NewReaderLabel
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return cases, nil
		} else if err != nil {
			return nil, err
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "testcase" {
			var c testCase
			if err := decoder.DecodeElement(&c, &start); err != nil {
				return nil, err
			}
			cases = append(cases, c)
		}
	}
}
