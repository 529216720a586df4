package explorer

import (
	"context"
	"strings"
	"time"

	pb "github.com/cairn/cairn/proto/cairn/v1"
)

const (
	watchEvery = 250 * time.Millisecond
	// mostHeard bounds the text that waits for the next turn.
	mostHeard = 16 << 10
)

// whileWatching does something slow, and meanwhile follows what the domain shows between turns.
func (r *run) whileWatching(slow func()) (err error) {
	if !r.lane.domain.about.Watches {
		slow()
		return nil
	}
	going, done := context.WithCancel(context.Background())
	r.sideBySide(2, func(i int) {
		if i == 0 {
			slow()
			done()
		}
		for i == 1 && err == nil && r.sleep(going, watchEvery) {
			err = r.watch()
		}
	})
	return err
}

func (r *run) watch() error {
	resp, err := r.lane.domain.Watch(r.calls, &pb.WatchRequest{})
	elapsed := uint64(time.Since(r.record.Began).Milliseconds())
	for _, g := range resp.GetGlimpses() {
		g.ElapsedMs, g.Turn = elapsed, r.record.Turns
		if text := strings.TrimSpace(g.Observation.GetText()); text != "" {
			r.watcher.Heard(text)
			r.heard += text + "\n"
			r.heard = strings.ToValidUTF8(r.heard[max(len(r.heard)-mostHeard, 0):], "")
		}
	}
	if len(resp.GetGlimpses()) > 0 && r.followed() {
		r.catchUp(r.crew.recorder, resp.Glimpses)
	}
	return err
}
