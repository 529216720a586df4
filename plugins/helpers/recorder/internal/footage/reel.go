package footage

import (
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// A recording holds at most so many frames and bytes, however long the run.
const (
	mostFrames = 240
	mostBytes  = 8 << 20
)

// frame is a picture of the run, from a turn or from between two.
type frame struct {
	*sdk.Note
	// count is its number among all the run's frames, and noted says that a note is written on it.
	count int
	noted bool
}

// reel keeps frames spread evenly over a run, and those with notes before any others.
type reel struct {
	frames []frame
	bytes  int
	// Of the frames shown, one in every so many is kept. The latest always is.
	shown, every int
}

func (r *reel) add(turn uint32, ms uint64, image *sdk.Image, noted bool) {
	if len(image.GetData()) == 0 || len(image.Data) > mostBytes/4 {
		return
	}
	r.every = max(r.every, 1)
	r.frames = append(r.frames, frame{&sdk.Note{Turn: turn, ElapsedMs: ms, Kind: "frame", Image: image}, r.shown, noted})
	r.shown, r.bytes = r.shown+1, r.bytes+len(image.Data)
	if n := len(r.frames); n > 1 && !r.keeps(r.frames[n-2]) {
		r.drop(func(f frame) bool { return f.count == r.frames[n-2].count })
	}
	for len(r.frames) > mostFrames || r.bytes > mostBytes {
		if r.every > r.shown {
			// Noted frames alone are too many: every other one goes.
			odd := true
			r.drop(func(frame) bool { odd = !odd; return odd })
			continue
		}
		r.every *= 2
		r.drop(func(f frame) bool { return !r.keeps(f) })
	}
}

func (r *reel) keeps(f frame) bool { return f.noted || f.count%r.every == 0 }

// drop drops the frames that are unwanted, but never the latest.
func (r *reel) drop(unwanted func(frame) bool) {
	gone := map[int]bool{}
	for _, f := range r.frames[:len(r.frames)-1] {
		if unwanted(f) {
			gone[f.count], r.bytes = true, r.bytes-len(f.Image.Data)
		}
	}
	r.frames = slices.DeleteFunc(r.frames, func(f frame) bool { return gone[f.count] })
}

// sample picks up to so many frames, in order: the first and the last, and between them an even
// spread in which a frame with a note stands for its stretch.
func (r *reel) sample(most int) []frame {
	n := len(r.frames)
	if n <= most {
		return r.frames
	}
	picked := []frame{r.frames[0]}
	for i := range most - 2 {
		stretch := r.frames[1+i*(n-2)/(most-2) : 1+(i+1)*(n-2)/(most-2)]
		at := slices.IndexFunc(stretch, func(f frame) bool { return f.noted })
		if at < 0 {
			at = len(stretch) / 2
		}
		picked = append(picked, stretch[at])
	}
	return append(picked, r.frames[n-1])
}
