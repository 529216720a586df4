package zmachine

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// program finds an outside program. Without it a test skips, but fails in CI.
func program(tb testing.TB, name string) string {
	tb.Helper()
	for _, candidate := range []string{name, "/usr/games/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	missing(tb, name+" is not installed")
	return ""
}

func missing(tb testing.TB, reason string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatal(reason)
	}
	tb.Skip(reason)
}

func compile(tb testing.TB, source string, version int, options ...string) []byte {
	tb.Helper()
	story := filepath.Join(tb.TempDir(), "story")
	args := slices.Concat(options, []string{fmt.Sprintf("-v%d", version), filepath.Join("testdata", source), story})
	if out, err := exec.Command(program(tb, "inform6"), args...).CombinedOutput(); err != nil {
		if strings.Contains(string(out), `Couldn't open source file "Parser`) {
			missing(tb, "Inform's library (inform6-library) is not installed")
		}
		tb.Fatalf("inform6: %v\n%s", err, out)
	}
	file, err := os.ReadFile(story)
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

// dfrotz returns all that the reference interpreter prints for the commands.
func dfrotz(t *testing.T, file []byte, commands []string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "story"), file, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program(t, "dfrotz"),
		"-q", "-m", "-I6", "-Z0", "-s1", "-R", dir, "-w", fmt.Sprint(screenColumns), "-h", fmt.Sprint(screenRows), "story")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "LC_ALL=C.UTF-8")
	cmd.Stdin = strings.NewReader(strings.Join(commands, "\n") + "\n")
	out, err := cmd.CombinedOutput()
	if len(out) == 0 { // it also fails on running out of input, which is expected
		t.Fatalf("dfrotz printed nothing: %v", err)
	}
	return string(out)
}

// transcript returns the words that a story prints for the commands.
func transcript(t *testing.T, file []byte, commands []string) []string {
	t.Helper()
	m, screen := start(t, file)
	words := strings.Fields(screen.Text)
	for _, command := range commands {
		words = append(words, strings.Fields(send(t, m, command).Text)...)
	}
	return words
}

func TestOpcodesAgreeWithDfrotz(t *testing.T) {
	commands := []string{
		"take lantern", "TAKE  Lanterns,lantern.x-ray", `2nd "unknown" q&a`, "", ", a b c d e f g h i j", "extraordinarily", "restart", "quit",
	}
	for _, version := range []int{3, 4, 5, 8} {
		t.Run(fmt.Sprint("version ", version), func(t *testing.T) {
			file := compile(t, "opcodes.inf", version)
			got := transcript(t, file, commands)
			want := strings.Fields(strings.ReplaceAll(dfrotz(t, file, commands), "\n>", "\n"))
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-dfrotz +ours):\n%s", diff)
			}
			if last := got[len(got)-1]; last != "done" {
				t.Errorf("the story ended with %q", last)
			}
		})
	}
}

func TestALibraryGameAgreesWithDfrotz(t *testing.T) {
	commands := []string{"take all", "i", "x coin", "drop it", "d", "look", "u", "frob", "score", "push button"}
	for _, version := range []int{5, 8} {
		file := compile(t, "cellar.inf", version)
		if lines := compareWithDfrotz(t, file, commands); lines < 20 {
			t.Errorf("version %d: only %d lines were compared", version, lines)
		}
	}
}

func TestALibraryGamesStatus(t *testing.T) {
	for _, variant := range []string{"PLAIN", "CLOCK", "BARE"} {
		t.Run(variant, func(t *testing.T) {
			m, first := start(t, compile(t, "cellar.inf", 5, "--define", variant))
			if diff := cmp.Diff([]string{"CELLAR", "Kitchen"}, first.Headings); diff != "" {
				t.Errorf("headings (-want +got):\n%s", diff)
			}
			if first.Scored != (variant == "PLAIN") {
				t.Errorf("before any points, Scored is %v", first.Scored)
			}
			var kitchen, cellar int
			if _, err := fmt.Sscan(send(t, m, "rooms").Text, &kitchen, &cellar); err != nil {
				t.Fatal(err)
			}
			for _, turn := range []struct {
				command, text, title string
				score, room          int
			}{
				{"take coin", "Taken", "Kitchen", 5, kitchen},
				{"echo attic   score: 99", "attic   score: 99", "Kitchen", 5, kitchen},
				{"x poem", "Roses are red\n  -- Anon\n\nIt is short.", "Kitchen", 5, kitchen},
				{"save", "failed", "Kitchen", 5, kitchen},
				{"restore", "failed", "Kitchen", 5, kitchen},
				{"script", "failed", "Kitchen", 5, kitchen},
				{"undo", "does not provide", "Kitchen", 5, kitchen},
				{"d", "pitch dark", "Darkness", 5, cellar},
				{"u", "Steps", "Kitchen", 5, kitchen},
				{"push button", "RESTART", "Kitchen", 15, kitchen},
			} {
				got := send(t, m, turn.command)
				if !strings.Contains(got.Text, turn.text) || got.Title != turn.title || got.Score != turn.score || !got.Scored || m.Room() != turn.room {
					t.Errorf("got %+v in room %d, want %+v", got, m.Room(), turn)
				}
			}
			if diff := cmp.Diff(first, send(t, m, "restart")); diff != "" {
				t.Errorf("after a restart (-want +got):\n%s", diff)
			}
		})
	}
}
