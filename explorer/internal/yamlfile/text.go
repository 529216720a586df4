package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// ReadText returns a file as UTF-8 with plain line ends, whichever way it was saved.
// The error for a missing file matches [fs.ErrNotExist].
func ReadText(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return "", fmt.Errorf("%s: this is a folder; name a file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return "", unreadable(path, err)
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxSize+1))
	if err != nil {
		return "", unreadable(path, err)
	}
	return decodeText(path, data)
}

func unreadable(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w; check the path and its permissions", path, err)
}

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "")

func decodeText(name string, data []byte) (string, error) {
	if len(data) > maxSize {
		return "", fmt.Errorf("%s: the file is larger than %d KiB; check that it is the right file", name, maxSize>>10)
	}
	if order, wide := utf16Order(data); wide {
		var err error
		if data, err = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data); err != nil {
			return "", fmt.Errorf("%s: %w; save the file as UTF-8", name, err)
		}
	}
	text := strings.TrimSuffix(lineEnds.Replace(string(data)), "\x1a")
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return "", fmt.Errorf("%s:%d: this is not UTF-8 or UTF-16 text; save the file as UTF-8", name, i+1)
		}
	}
	return text, nil
}

// utf16Order knows UTF-16 by its byte-order mark, or by a first character that is ASCII.
func utf16Order(data []byte) (order unicode.Endianness, wide bool) {
	switch {
	case len(data) < 2:
		return order, false
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), data[0] != 0 && data[1] == 0:
		return unicode.LittleEndian, true
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), data[0] == 0 && data[1] != 0:
		return unicode.BigEndian, true
	}
	return order, false
}

var (
	// hardSpace matches what pasting from a web page leaves in an indent, or after a colon or dash.
	hardSpace = regexp.MustCompile(`(?m)^[ \t\x{a0}]*(?:-[ \x{a0}]+)?(?:[\w/.-]+:[ \x{a0}]+)?`)
	jsonStart = regexp.MustCompile(`^(?:\s|//.*|/\*(?s:.*?)\*/)*\{`)
	jsonPart  = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|#.*|\w://\S*|//.*|/\*(?s:.*?)\*/`)
)

// tidy turns what people write for YAML into YAML, and keeps every line at its number.
func tidy(name, text string) (string, error) {
	text = hardSpace.ReplaceAllStringFunc(text, func(s string) string { return strings.ReplaceAll(s, "\u00a0", " ") })
	isJSON := jsonStart.MatchString(text)
	if isJSON {
		text = jsonPart.ReplaceAllStringFunc(text, func(s string) string {
			if s[0] != '/' {
				return s
			}
			if comment, ok := strings.CutPrefix(s, "//"); ok {
				return " #" + comment
			}
			return strings.Repeat("\n", strings.Count(s, "\n"))
		})
	}
	lines := strings.Split(text, "\n")
	var tabbed, spaced int
	for i, line := range lines {
		rest := strings.TrimLeft(line, " \t")
		indent := line[:len(line)-len(rest)]
		switch {
		case rest == "":
			lines[i] = ""
		case indent == "":
		case indent[0] == '\t':
			lines[i] = strings.ReplaceAll(indent, "\t", "  ") + rest
			if tabbed == 0 && rest[0] != '#' {
				tabbed = i + 1
			}
		case spaced == 0 && rest[0] != '#':
			spaced = i + 1
		}
	}
	if tabbed > 0 && spaced > 0 && !isJSON {
		return "", fmt.Errorf("%s:%d: this line is indented with a tab and line %d with spaces, so their depths can't be compared; use spaces", name, tabbed, spaced)
	}
	return strings.Join(lines, "\n"), nil
}
