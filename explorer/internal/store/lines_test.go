package store

import (
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestLinesOfAnyLengthAreReadWhole(t *testing.T) {
	want := []string{"first", strings.Repeat("x", 2*longestHeader), "", "last"}
	var got []string
	for lines := scanLines(iotest.HalfReader(strings.NewReader("\ufeff" + strings.Join(want, "\r\n")))); lines.Scan(); {
		got = append(got, lines.Text())
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %.20q", got)
	}
}

func TestAHugeFileThatIsNoExportIsRefusedAtItsStart(t *testing.T) {
	in := strings.NewReader(strings.Repeat("x", 4*longestHeader))
	_, err := Import(t.TempDir(), in, nil)
	if err == nil || !strings.Contains(err.Error(), "longer than 1 MiB") || in.Len() < 2*longestHeader {
		t.Errorf("got %v, with %d bytes unread", err, in.Len())
	}
}
