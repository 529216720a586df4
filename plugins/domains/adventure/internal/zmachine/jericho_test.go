package zmachine

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// stepJericho prints the processor seconds that Jericho's steps take, given a story, a number of
// rounds, and a round's commands on standard input.
const stepJericho = `
import sys, time, jericho
env, commands, spent = jericho.FrotzEnv(sys.argv[1], seed=1), sys.stdin.read().splitlines(), 0
for _ in range(int(sys.argv[2])):
    env.reset()
    began = time.process_time()
    for command in commands:
        env.step(command)
    spent += time.process_time() - began
print(spent)
`

func processTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkAgainstJericho sends both interpreters N rounds of the same commands, for each of the
// stories that CAIRN_STORY lists. Restarts are not timed. The python3 on PATH needs jericho.
func BenchmarkAgainstJericho(b *testing.B) {
	if os.Getenv("CAIRN_STORY") == "" || exec.Command("python3", "-c", "import jericho").Run() != nil {
		b.Skip("set CAIRN_STORY to story files, and pip install jericho")
	}
	for _, path := range filepath.SplitList(os.Getenv("CAIRN_STORY")) {
		b.Run(filepath.Base(path), func(b *testing.B) {
			file, err := os.ReadFile(path)
			if err != nil {
				b.Fatal(err)
			}
			story, ours := load(b, file), time.Duration(0)
			commands := wander(b, story, 100)
			for range b.N {
				m, _, err := story.Start(1)
				began := processTime()
				for i := 0; i < len(commands) && err == nil; i++ {
					_, err = m.Send(commands[i])
				}
				if ours += processTime() - began; err != nil {
					b.Fatal(err)
				}
			}
			python := exec.Command("python3", "-c", stepJericho, path, strconv.Itoa(b.N))
			python.Stdin = strings.NewReader(strings.Join(commands, "\n"))
			out, err := python.Output()
			theirs, _ := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
			if err != nil || theirs == 0 {
				b.Fatalf("Jericho printed %q: %v", out, err)
			}
			steps := float64(b.N * len(commands))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(steps/ours.Seconds(), "steps/s")
			b.ReportMetric(steps/theirs, "jericho-steps/s")
			b.ReportMetric(theirs/ours.Seconds(), "ours/jericho")
		})
	}
}
