package zmachine

import "math/rand/v2"

// random is the story's generator. Where the Standard asks for a truly random
// seed, it draws one from a second stream, so the machine's seed decides all.
type random struct{ numbers, seeds rand.PCG }

func newRandom(seed uint64) random {
	var r random
	r.seeds.Seed(seed, 0x9e3779b97f4a7c15)
	r.draw(0)
	return r
}

// draw returns a number from 1 to n. For any other n it reseeds and returns 0.
func (r *random) draw(n int16) uint16 {
	switch {
	case n > 0:
		return uint16(r.numbers.Uint64()%uint64(n)) + 1
	case n < 0:
		r.numbers.Seed(uint64(n), uint64(n))
	default:
		r.numbers.Seed(r.seeds.Uint64(), r.seeds.Uint64())
	}
	return 0
}
