package store

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	longestHeader = 1 << 20
	longestLine   = 2 * sdk.MaxMessage
)

// scanLines reads an export's lines, in UTF-8 or UTF-16. It searches each byte once:
// [bufio.ScanLines] alone searches all of a line again after every read, which takes minutes.
func scanLines(in io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(encoding.Nop.NewDecoder())))
	lines.Buffer(nil, longestLine+1)
	searched, limit := 0, longestHeader
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if atEOF || bytes.IndexByte(data[searched:], '\n') >= 0 {
			searched, limit = 0, longestLine
			return bufio.ScanLines(data, atEOF)
		} else if searched = len(data); searched >= limit {
			return 0, nil, fmt.Errorf("a line is longer than %d MiB; check that it is the right file", limit>>20)
		}
		return 0, nil, nil
	})
	return lines
}
