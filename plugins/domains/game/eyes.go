package game

import (
	"bytes"
	"image"
	"image/jpeg"
	"math"
	"slices"
	"strings"

	"golang.org/x/image/draw"

	"github.com/cairn/cairn/plugins/domains/game/internal/sight"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// widestFrame is the most pixels across that a frame is sent with.
	widestFrame = 1280
	// strayed is how far a move may end from where it was meant to, as a share of its length,
	// and still count as unhindered.
	strayed = 0.22
)

// eyes turn frames into observations.
type eyes struct {
	*settings
	// palette is nil if the playbook gives no colours.
	palette *sight.Palette
	// before is the latest frame, with the signs that it showed.
	before       *image.RGBA
	hit, resting bool
	rests        int64
}

func newEyes(s *settings) *eyes {
	e := &eyes{settings: s}
	if len(s.Colours) > 0 {
		e.palette = sight.NewPalette(s.Camera, s.Colours)
	}
	return e
}

// glimpse gives a frame with the events that it, or the words, show. Words may be nil.
func (e *eyes) glimpse(frame *image.RGBA, words *sdk.Observation) (*sdk.Observation, error) {
	picture, err := encode(frame)
	if err != nil {
		return nil, err
	}
	o := &sdk.Observation{Images: []*sdk.Image{picture}, Field: &sdk.Field{}}
	hit, resting := e.Signs.Hit.Shows(frame), e.Signs.Rest.Shows(frame)
	o.Field.Fell, o.Field.Hit, o.Field.Rested = e.Signs.Fall.Shows(frame), hit && !e.hit, resting && !e.resting
	if o.Field.Fell {
		o.Outcome, o.Reason = sdk.Died, "fell"
	} else if e.Signs.Death.Shows(frame) {
		o.Outcome, o.Reason = sdk.Died, "was killed"
	}
	if joinEvents(o, words); o.Field.Rested {
		e.rests++
	}
	if words != nil || len(e.Signs.Rest) > 0 {
		o.Score = new(e.rests)
	}
	e.before, e.hit, e.resting = frame, hit, resting
	return o, nil
}

// observe gives all the cues that follow an input.
func (e *eyes) observe(frame *image.RGBA, words *sdk.Observation, in input) (*sdk.Observation, error) {
	before := e.before
	o, err := e.glimpse(frame, words)
	if err != nil {
		return nil, err
	}
	f := o.Field
	f.Meant = in.meant
	changed := before == nil || e.Camera.Change(before, frame) >= e.Still
	if words != nil && in.walks() {
		changed, f.Hindered = words.Effect == sdk.EffectMoved, words.Field.Hindered
	}
	switch {
	case in.meant != nil && !in.walks():
		o.Effect = sdk.EffectShown
	case !changed && o.Outcome == sdk.GoesOn:
		o.Effect, f.Hindered = sdk.EffectNone, in.walks()
	case in.walks():
		o.Effect = sdk.EffectMoved
	default:
		o.Effect = sdk.EffectChanged
	}
	switch {
	case o.Outcome == sdk.Died:
	case words != nil:
		o.Text, f.Landmarks, f.Sightlines = words.Text, words.Field.Landmarks, words.Field.Sightlines
	case e.palette != nil:
		f.Landmarks, f.Sightlines = e.palette.Read(frame)
	case e.Parallax && o.Effect == sdk.EffectMoved && before != nil && before.Rect == frame.Rect:
		if f.Shown, f.Sightlines = e.Camera.Parallax(before, frame, in.meant); f.Shown != nil {
			off := math.Hypot(float64(f.Shown.Ahead-f.Meant.Ahead), float64(f.Shown.Right-f.Meant.Right))
			f.Hindered = off > strayed*math.Hypot(float64(f.Meant.Ahead), float64(f.Meant.Right))
		}
	}
	return o, nil
}

// joinEvents adds the events of another observation, which may be nil.
func joinEvents(o, other *sdk.Observation) {
	f, g := o.Field, other.GetField()
	f.Fell, f.Hit, f.Rested = f.Fell || g.GetFell(), f.Hit || g.GetHit(), f.Rested || g.GetRested()
	if other.GetOutcome() == sdk.Died {
		o.Outcome, o.Reason = sdk.Died, other.Reason
	}
}

// events says in words what an observation's cues say has happened.
func events(o *sdk.Observation) string {
	var said []string
	if o.Field.Hit {
		said = append(said, "You are hit.")
	}
	if o.Field.Rested {
		said = append(said, "You have reached a resting point.")
	}
	if o.Field.Fell {
		said = append(said, "You fall to your death.")
	} else if o.Outcome == sdk.Died {
		said = append(said, "You are killed.")
	}
	return sentences(said...)
}

func sentences(parts ...string) string { return strings.Join(withoutEmpty(parts), " ") }
func lines(parts ...string) string     { return strings.Join(withoutEmpty(parts), "\n") }

func withoutEmpty(parts []string) []string {
	return slices.DeleteFunc(parts, func(s string) bool { return s == "" })
}

func encode(frame *image.RGBA) (*sdk.Image, error) {
	if width := frame.Rect.Dx(); width > widestFrame {
		smaller := image.NewRGBA(image.Rect(0, 0, widestFrame, frame.Rect.Dy()*widestFrame/width))
		draw.ApproxBiLinear.Scale(smaller, smaller.Rect, frame, frame.Rect, draw.Src, nil)
		frame = smaller
	}
	var data bytes.Buffer
	err := jpeg.Encode(&data, frame, &jpeg.Options{Quality: 85})
	return &sdk.Image{MediaType: "image/jpeg", Data: data.Bytes()}, err
}
