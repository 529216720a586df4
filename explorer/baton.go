package explorer

import (
	"context"
	"sync"
	"time"
)

// baton is held by the one goroutine that may touch a session. It is passed on only while its
// holder waits: for a plugin, a model, the clock or other goroutines. So lanes and helpers work
// side by side, and nothing else needs a lock.
type baton struct{ mu sync.Mutex }

// newBaton returns one that the caller holds.
func newBaton() *baton {
	b := &baton{}
	b.mu.Lock()
	return b
}

// aside lets others go on during a wait, which must touch nothing that they do.
func (b *baton) aside(wait func()) {
	b.mu.Unlock()
	defer b.mu.Lock()
	wait()
}

// sideBySide runs so many pieces of work at once, and waits for all.
func (b *baton) sideBySide(n int, work func(i int)) {
	if n == 1 {
		work(0)
		return
	}
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() {
			b.mu.Lock()
			defer b.mu.Unlock()
			work(i)
		})
	}
	b.aside(all.Wait)
}

// sleep reports whether it slept for the whole time.
func (b *baton) sleep(ctx context.Context, d time.Duration) (whole bool) {
	b.aside(func() {
		select {
		case <-time.After(d):
			whole = true
		case <-ctx.Done():
		}
	})
	return whole
}
