package sight

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// Paint says what a colour is in a game, in any shade.
type Paint struct {
	Colour Colour `json:"colour"`
	// Is holds "ground", "passage", "wall", "drop", "player", "mark", "rest", "enemy" or "threat",
	// which is an enemy about to strike.
	Is   string `json:"is"`
	Name string `json:"name"`
}

var features = map[string]sdk.Feature{
	"passage": sdk.FeaturePassage, "mark": sdk.FeatureMark, "rest": sdk.FeatureRest, "enemy": sdk.FeatureEnemy, "threat": sdk.FeatureEnemy,
}

// IsLandmark reports whether the paint is that of something with a name.
func (p Paint) IsLandmark() bool { return features[p.Is] != sdk.FeaturePlain }

const (
	// Colours show the ground as far as groundReach, and landmarks as far as sightReach.
	groundReach = 10.0
	sightReach  = 20.0
	// tolerance is how far a pixel may lie from the nearest shade of a paint, out of 255.
	tolerance = 26
	// leastArea is the smallest blob that counts as a landmark, in square metres.
	leastArea = 0.45
	shades    = 32
)

var groundBearings = []float64{-90, -65, -45, -30, -15, -7, 0, 7, 15, 30, 45, 65, 90}

// Palette reads frames by their colours.
type Palette struct {
	camera Camera
	// paints ends with one for what matches no other.
	paints []Paint
	// nearest is the index of the paint for each colour, at five bits a channel.
	nearest [shades * shades * shades]uint8
}

// NewPalette takes at most 255 paints.
func NewPalette(camera Camera, paints []Paint) *Palette {
	p := &Palette{camera: camera, paints: append(slices.Clone(paints), Paint{})}
	for i := range p.nearest {
		pixel := [3]float64{float64(i/shades/shades*8 + 4), float64(i/shades%shades*8 + 4), float64(i%shades*8 + 4)}
		best := float64(tolerance)
		p.nearest[i] = uint8(len(paints))
		for j, paint := range paints {
			if d := offShade(pixel, paint.Colour); d < best {
				best, p.nearest[i] = d, uint8(j)
			}
		}
	}
	return p
}

// offShade is the distance from a pixel to the nearest likely shade of a colour.
func offShade(pixel [3]float64, c Colour) float64 {
	along, length := 0.0, 1.0
	for i, v := range c {
		along, length = along+pixel[i]*float64(v), length+float64(v)*float64(v)
	}
	light, sum := min(max(along/length, 0.55), 1.3), 0.0
	for i, v := range c {
		d := pixel[i] - light*float64(v)
		sum += d * d
	}
	return math.Sqrt(sum)
}

// painted is a frame with the index of a paint for each pixel.
type painted struct {
	*lens
	paints []Paint
	pixels []uint8
}

// Read gives the landmarks in a frame, nearest first, and how far the ground reaches.
func (p *Palette) Read(frame *image.RGBA) (landmarks []*sdk.Landmark, lines []*sdk.Sightline) {
	f := painted{lens: p.camera.lens(frame.Rect.Dx(), frame.Rect.Dy()), paints: p.paints}
	f.pixels = make([]uint8, len(f.covered))
	for i := range f.pixels {
		c := frame.Pix[4*i:]
		if f.pixels[i] = p.nearest[int(c[0]/8)*shades*shades+int(c[1]/8)*shades+int(c[2]/8)]; f.covered[i] {
			f.pixels[i] = uint8(len(p.paints) - 1)
		}
	}
	for _, bearing := range groundBearings {
		if line := f.sightline(bearing); line.Clear > 0 || line.End != sdk.TerrainUnknown {
			lines = append(lines, line)
		}
	}
	return f.landmarks(), lines
}

func (f painted) sightline(bearing float64) *sdk.Sightline {
	const step = 0.1
	line, misses := &sdk.Sightline{Bearing: float32(bearing)}, 0
	sin, cos := math.Sincos(radians(bearing))
	for far := step; far < groundReach; far += step {
		x, y, shown := f.pixel(far*sin, far*cos)
		if !shown {
			if line.Clear > 0 {
				break
			}
			continue
		}
		terrain := f.terrain(x, y)
		if terrain == sdk.TerrainClear {
			line.Clear, misses = float32(far), 0
		} else if misses++; misses == 2 {
			line.End = terrain
			break
		}
	}
	return line
}

// terrain says what a pixel shows. Ground that the player hides is judged by what lies to each side.
func (f painted) terrain(x, y int) sdk.Terrain {
	worst := sdk.TerrainClear
	for _, side := range []int{-1, 1} {
		at := x
		for at+side >= 0 && at+side < f.width && f.paints[f.pixels[y*f.width+at]].Is == "player" {
			at += side
		}
		switch f.paints[f.pixels[y*f.width+at]].Is {
		case "ground", "passage":
		case "drop":
			worst = sdk.TerrainDrop
		default:
			worst = max(worst, sdk.TerrainWall)
		}
	}
	return worst
}

func (f painted) landmarks() (landmarks []*sdk.Landmark) {
	seen := make([]bool, len(f.pixels))
	var wanted [256]bool
	for i, paint := range f.paints {
		wanted[i] = paint.IsLandmark()
	}
	for i, paint := range f.pixels {
		if wanted[paint] && !seen[i] {
			if l := f.landmark(f.paints[paint], f.blob(i, seen)); l != nil {
				landmarks = append(landmarks, l)
			}
		}
	}
	slices.SortStableFunc(landmarks, func(a, b *sdk.Landmark) int { return cmp.Compare(a.Distance, b.Distance) })
	return landmarks
}

// blob lists the pixels of one paint that touch, from the given one on.
func (f painted) blob(first int, seen []bool) []int {
	blob := []int{first}
	seen[first] = true
	for n := 0; n < len(blob); n++ {
		at := blob[n]
		for _, next := range []int{at - 1, at + 1, at - f.width, at + f.width} {
			beside := next/f.width == at/f.width || next%f.width == at%f.width
			if next >= 0 && next < len(seen) && beside && !seen[next] && f.pixels[next] == f.pixels[at] {
				seen[next], blob = true, append(blob, next)
			}
		}
	}
	return blob
}

// landmark places a blob: a passage by the middle of its length, and a thing by its foot.
func (f painted) landmark(paint Paint, blob []int) *sdk.Landmark {
	var x, top, foot float64 = 0, float64(f.height), 0
	for _, at := range blob {
		x, top, foot = x+float64(at%f.width)+0.5, min(top, float64(at/f.width)), max(foot, float64(at/f.width+1))
	}
	if x /= float64(len(blob)); foot <= f.horizon+1 || int(foot) >= f.height {
		return nil
	}
	right, ahead := f.spot(x, foot)
	if paint.Is == "passage" {
		if top <= f.horizon+1 {
			return nil
		}
		_, far := f.spot(x, top)
		ahead = (ahead + far) / 2
		right = (x - f.middle) * (ahead + f.Behind) / f.focal
	} else if below := f.paints[f.pixels[int(foot)*f.width+int(x)]].Is; below != "ground" && below != "passage" && features[paint.Is] != sdk.FeatureEnemy {
		return nil // Its foot is hidden, and it is nearer than it looks.
	}
	metres, distance := (ahead+f.Behind)/f.focal, math.Hypot(right, ahead)
	if distance > sightReach || float64(len(blob))*metres*metres < leastArea {
		return nil
	}
	return &sdk.Landmark{
		Name: paint.Name, Feature: features[paint.Is], Threatening: paint.Is == "threat",
		Bearing: float32(math.Round(degrees(math.Atan2(right, ahead)))), Distance: float32(math.Round(distance*10) / 10),
	}
}
