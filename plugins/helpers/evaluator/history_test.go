package evaluator

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/internal/review"
)

// TestAlarmsOnRealHistory puts the last commits of the repositories listed in CAIRN_HISTORIES
// through the rules, each with its message as the task. Their maintainers took them, so few may fail.
func TestAlarmsOnRealHistory(t *testing.T) {
	repositories := filepath.SplitList(os.Getenv("CAIRN_HISTORIES"))
	if len(repositories) == 0 {
		t.Skip("CAIRN_HISTORIES lists no git repositories")
	}
	for _, repository := range repositories {
		log, err := exec.Command("git", "-C", repository, "log", "-500", "--no-merges", "--patch", "--format=%x00%h %B%x00").Output()
		if err != nil {
			t.Fatalf("%s: %v", repository, err)
		}
		parts := strings.Split(string(log), "\x00")[1:]
		rejected := 0
		for i := 0; i+1 < len(parts); i += 2 {
			if v := help(t, request(parts[i], strings.TrimLeft(parts[i+1], "\n"))).Verdict; review.Rejects(v, 7) {
				rejected++
				t.Logf("%.50q: %s: %s", parts[i], v.Points[0].File, v.Points[0].Change)
			}
		}
		t.Logf("%s: %d of %d commits rejected", repository, rejected, len(parts)/2)
		if rejected*25 > len(parts)/2 {
			t.Error("that is more than 4 in 100")
		}
	}
}
