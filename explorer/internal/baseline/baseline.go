// Package baseline lets tests hold what Cairn has promised to the listings in .ci/baselines.
package baseline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Hold compares a listing with the one in a file. A line that is gone breaks a promise. A new one
// is an error too, so that no promise goes unguarded, unless CAIRN_RENEW is set: then it is added.
func Hold(file string, listing []string) error {
	text, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	gone, added := without(promised, listing), without(listing, promised)
	switch {
	case len(gone) > 0:
		return fmt.Errorf("%s promises these, which are gone or changed; put them back:\n%s", file, strings.Join(gone, "\n"))
	case len(added) == 0:
		return nil
	case os.Getenv("CAIRN_RENEW") == "":
		return fmt.Errorf("%s lacks these; to promise them for ever, run `.ci/contract renew`:\n%s", file, strings.Join(added, "\n"))
	}
	return os.WriteFile(file, []byte(strings.Join(slices.Sorted(slices.Values(listing)), "\n")+"\n"), 0o644)
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}
