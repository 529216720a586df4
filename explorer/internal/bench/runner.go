package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

// Runner runs cells on this machine.
type Runner struct {
	File *File
	Out  Folder
	// Program is the cairn command. Home is the user's, whose playbooks and plugins every cell has.
	Program, Home string
	// Ended is told of each result, and Say why a cell waits. They are called from several goroutines.
	Ended func(*Result)
	Say   func(c *Cell, remark string)
}

// Run runs the cells that aren't done, so many at a time. A cell that the context cuts short stays as it was.
func (r *Runner) Run(ctx context.Context, cells []*Cell, parallel int) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var all sync.WaitGroup
	free, ended := make(chan struct{}, parallel), map[*Cell]chan struct{}{}
	for _, c := range cells {
		ended[c] = make(chan struct{})
	}
	for _, c := range cells {
		run := func() {
			if err := r.run(ctx, c); err != nil {
				stop(err)
			}
			close(ended[c])
			<-free
		}
		if after := ended[c.After]; after != nil {
			// While it waits for the other cell it takes no place, and it is first in line then.
			all.Go(func() { <-after; free <- struct{}{}; run() })
		} else {
			free <- struct{}{}
			all.Go(run)
		}
	}
	all.Wait()
	return context.Cause(ctx)
}

// run returns an error only if the cell's result can't be kept.
func (r *Runner) run(ctx context.Context, c *Cell) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	held, err := r.Out.lock(ctx, c)
	if err != nil {
		return err
	}
	defer held.Close()
	if old, err := r.Out.Result(c); err != nil || old.Status == Done {
		return err
	}
	home, err := r.newHome(c)
	if err != nil {
		return err
	}
	defer removeAll(filepath.Dir(home))
	result := c.pending()
	result.Status = Done
	if result.Measures, err = r.measure(ctx, c, home); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		result.Status, result.Reason, result.Measures = Failed, err.Error(), nil
	}
	if err := r.Out.keep(result, home); err != nil {
		return err
	}
	r.Ended(result)
	return nil
}

// newHome makes a home for a cell, in a scratch folder from which it clears any earlier try.
func (r *Runner) newHome(c *Cell) (string, error) {
	scratch := r.Out.at("cells", c.ID, "scratch")
	removeAll(scratch)
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return "", err
	}
	// Its name is new, since the session of a benchmark that was killed may still be wrapping up.
	home, err := os.MkdirTemp(scratch, "")
	for _, name := range []string{"playbooks", "plugins"} {
		if _, none := os.Stat(filepath.Join(r.Home, name)); err == nil && none == nil {
			err = os.Symlink(filepath.Join(r.Home, name), filepath.Join(home, name))
		}
	}
	return home, err
}

// removeAll also removes read-only folders, such as those in Go's module cache.
func removeAll(folder string) {
	_ = filepath.WalkDir(folder, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(folder)
}

func (r *Runner) measure(ctx context.Context, c *Cell, home string) (*Measures, error) {
	s := &session{Runner: r, cell: c, home: home}
	if c.After != nil {
		other, err := r.Out.Result(c.After)
		switch {
		case err != nil:
			return nil, err
		case other.Status != Done:
			return nil, fmt.Errorf("its limit on tokens is what %s used, and that is %s", other.Cell, other.Status)
		case other.Tokens == 0:
			return nil, fmt.Errorf("its limit on tokens is what %s used, and that counted none", other.Cell)
		}
		s.more = []string{"--max-tokens", fmt.Sprint(other.Tokens)}
	}
	if most := r.File.Timeout; most > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, most, fmt.Errorf("it took longer than the timeout of %s", most))
		defer cancel()
	}
	log, err := os.Create(r.Out.at("cells", c.ID, "session.log"))
	if err != nil {
		return nil, err
	}
	s.log = log
	how := s.explore
	if c.Subject.Task != nil {
		how = s.build
	}
	measures, err := how(ctx)
	return measures, errors.Join(err, log.Close())
}
