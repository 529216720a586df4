package baseline

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyAdditionsAreRenewed(t *testing.T) {
	for _, c := range []struct{ listing, renew, says, leaves string }{
		{"b a", "", "", "a b"},
		{"a b c", "", "contract renew`:\nc", "a b"},
		{"c b a", "1", "", "a b c"},
		{"a", "", "put them back:\nb", "a b"},
		{"a B", "1", "put them back:\nb", "a b"},
	} {
		t.Setenv("CAIRN_RENEW", c.renew)
		file := filepath.Join(t.TempDir(), "names.txt")
		if err := os.WriteFile(file, []byte("a\nb\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		err := Hold(file, strings.Fields(c.listing))
		if (err == nil) != (c.says == "") || err != nil && !strings.HasSuffix(err.Error(), c.says) {
			t.Errorf("%+v: %v", c, err)
		}
		if left, _ := os.ReadFile(file); strings.Join(strings.Fields(string(left)), " ") != c.leaves {
			t.Errorf("%+v: it left %q", c, left)
		}
	}
}
