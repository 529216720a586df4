package reckoning

import (
	"math"

	"github.com/cairn/cairn/plugins/sdk"
)

// The state begins with the player's pose and the spawn point's: x, y, and a heading in radians.
// Each landmark's x and y follow.
const (
	poseAt, spawnAt = 0, 3
	poseSize        = 3
	degree          = math.Pi / 180
)

// What is assumed of hands and eyes, as standard deviations.
const (
	paceError  = 0.07 // of the length of a move, along it
	veerError  = 0.05 // and across it
	turnError  = 0.045
	swayError  = 0.4 * degree // for each metre
	lookError  = 3.5 * degree
	rangeError = 0.06
	// sizeError is in metres: a landmark is no point.
	sizeError = 0.2
)

// filter is an extended Kalman filter over the pose, the spawn point and the landmarks. Seeing a
// landmark again corrects them all, as far as their errors go together.
type filter struct {
	mean       []float64
	covariance [][]float64
}

func newFilter() *filter {
	f := &filter{}
	f.grow(make([]float64, 2*poseSize)...)
	return f
}

// grow adds values that are certain, and gives the index of the first.
func (f *filter) grow(values ...float64) int {
	at := len(f.mean)
	f.mean = append(f.mean, values...)
	for i := range f.covariance {
		f.covariance[i] = append(f.covariance[i], make([]float64, len(values))...)
	}
	for range values {
		f.covariance = append(f.covariance, make([]float64, len(f.mean)))
	}
	return at
}

func (f *filter) pose(at int) *sdk.Pose {
	return &sdk.Pose{X: float32(f.mean[at]), Y: float32(f.mean[at+1]), Heading: float32(math.Remainder(f.mean[at+2]/degree, 360))}
}

// place makes a pose certain.
func (f *filter) place(at int, p *sdk.Pose) {
	for i, v := range []float64{float64(p.GetX()), float64(p.GetY()), float64(p.GetHeading()) * degree} {
		f.mean[at+i] = v
		for j := range f.mean {
			f.covariance[at+i][j], f.covariance[j][at+i] = 0, 0
		}
	}
}

// derive makes one value the same as another, plus slope times the error in the player's heading.
func (f *filter) derive(to, from int, slope float64) {
	const heading = poseAt + 2
	c := f.covariance
	for j := range c {
		c[to][j] = c[from][j] + slope*c[heading][j]
	}
	for j := range c {
		c[j][to] = c[j][from] + slope*c[j][heading]
	}
	f.mean[to] = f.mean[from]
}

func (f *filter) copyPose(to, from int) {
	for i := range poseSize {
		f.derive(to+i, from+i, 0)
	}
}

// offset puts a position at a bearing and a distance from the player's, with errors along that
// line and across it.
func (f *filter) offset(to int, bearing, distance, along, across float64) {
	sin, cos := math.Sincos(f.mean[poseAt+2] + bearing)
	f.derive(to, poseAt, distance*cos)
	f.derive(to+1, poseAt+1, -distance*sin)
	f.mean[to] += distance * sin
	f.mean[to+1] += distance * cos
	c := f.covariance
	along, across = along*along, across*across
	c[to][to] += along*sin*sin + across*cos*cos
	c[to+1][to+1] += along*cos*cos + across*sin*sin
	c[to][to+1] += (along - across) * sin * cos
	c[to+1][to] = c[to][to+1]
}

// move follows a motion, whose length is in doubt by so many metres more than usual.
func (f *filter) move(m *sdk.Motion, doubt float64) {
	bearing, length := polar(m)
	f.offset(poseAt, bearing*degree, length, paceError*length+doubt, veerError*length+doubt/4)
	turn := float64(m.GetTurn()) * degree
	f.mean[poseAt+2] += turn
	f.doubt(0, math.Hypot(turnError*turn, swayError*length))
}

// doubt widens the pose's error by so many metres and radians.
func (f *filter) doubt(position, heading float64) {
	for i, more := range []float64{position, position, heading} {
		f.covariance[poseAt+i][poseAt+i] += more * more
	}
}

// polar is a move's bearing in degrees, and its length.
func polar(m *sdk.Motion) (bearing, length float64) {
	return sdk.Toward(nil, float64(m.GetRight()), float64(m.GetAhead()))
}

func errorsOf(l *sdk.Landmark) (along, across float64) {
	distance := float64(l.Distance)
	return sizeError + rangeError*distance, math.Hypot(sizeError, lookError*distance)
}

// add takes in a landmark that is seen for the first time, and gives its index.
func (f *filter) add(l *sdk.Landmark) int {
	at := f.grow(0, 0)
	along, across := errorsOf(l)
	f.offset(at, float64(l.Bearing)*degree, float64(l.Distance), along, across)
	return at
}

// reading is one number seen of a landmark, against what the filter expects.
type reading struct {
	// off is what was seen less what was expected, and variance what that should be by chance.
	off, variance float64
	// with is how the number's error goes with that of each value of the state.
	with []float64
}

// read compares a sighting's bearing, or else its distance, with the landmark at an index.
func (f *filter) read(at int, l *sdk.Landmark, bearing bool) reading {
	dx, dy := f.mean[at]-f.mean[poseAt], f.mean[at+1]-f.mean[poseAt+1]
	distance := max(math.Hypot(dx, dy), 0.1)
	along, across := errorsOf(l)
	r := reading{off: float64(l.Distance) - distance, variance: along * along, with: make([]float64, len(f.mean))}
	slopes := [...]float64{-dx / distance, -dy / distance, 0, dx / distance, dy / distance}
	if bearing {
		r.off = math.Remainder(float64(l.Bearing)*degree-math.Atan2(dx, dy)+f.mean[poseAt+2], 2*math.Pi)
		r.variance = across * across / distance / distance
		dx, dy = dx/distance/distance, dy/distance/distance
		slopes = [...]float64{-dy, dx, -1, dy, -dx}
	}
	indices := [...]int{poseAt, poseAt + 1, poseAt + 2, at, at + 1}
	for k, i := range indices {
		for j, c := range f.covariance[i] {
			r.with[j] += slopes[k] * c
		}
	}
	for k, i := range indices {
		r.variance += slopes[k] * r.with[i]
	}
	return r
}

// surprise is how unlikely a sighting is of the landmark at an index: a chi-square of two degrees.
func (f *filter) surprise(at int, l *sdk.Landmark) float64 {
	bearing, distance := f.read(at, l, true), f.read(at, l, false)
	return bearing.off*bearing.off/bearing.variance + distance.off*distance.off/distance.variance
}

// correct takes in a sighting of the landmark at an index.
func (f *filter) correct(at int, l *sdk.Landmark) {
	for _, bearing := range []bool{true, false} {
		r := f.read(at, l, bearing)
		for i, with := range r.with {
			gain := with / r.variance
			f.mean[i] += gain * r.off
			for j, other := range r.with {
				f.covariance[i][j] -= gain * other
			}
		}
	}
}
