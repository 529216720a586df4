package scout

// This file is about places that look alike, of which the map keeper may make too many. It merges
// those that prove to be one, and withdraws those that it can't tell.

// followMerges brings all that the scout knows up to date with the map.
func (s *scout) followMerges() {
	resolve := s.state.Map.Resolve
	s.memory.followMerges(resolve)
	s.facts.followMerges(resolve)
	s.archive.followMerges(resolve, s)
}

// withdrawn reports whether a place is off the map. No way leads there, and a trail that did will come
// to another place the next time.
func (s *scout) withdrawn(place string) bool {
	p := s.state.Map.Place(place)
	return p.GetVague() && p.GetUnsure()
}

// likeness discounts a site whose look many have, as the rooms of a maze do. For a place that the map
// keeper is unsure of, those count too that it has since merged or withdrawn.
func (s *scout) likeness(site string) float64 {
	// So many that no maze has them are more likely one place, which the map keeper keeps losing.
	const few, many = 3, 40
	p := s.state.Map.Place(placeOfSite(site))
	if p.GetVague() && p.GetUnsure() {
		return 0
	}
	var look uint32
	if known := s.memory.sites[site]; known != nil {
		look = known.Look
	}
	if scenes := p.GetScenes(); look == 0 && len(scenes) > 0 {
		look = lookOf(scenes[0])
	}
	if look == 0 {
		return 1
	}
	twins := float64(1 + s.memory.twins[look])
	if p.GetUnsure() {
		twins += float64(s.memory.formerTwins[look])
	}
	return min(1, few/twins) * min(1, many/twins)
}

// lastUnmapped is the last step of a trail that gained something at a withdrawn place, or was on the
// way from there back to the map. No plan could take those steps. It is 0 if there are none.
func (s *scout) lastUnmapped(steps []step) (last int) {
	for i := 1; i < len(steps); i++ {
		if (len(steps[i].gains) > 0 || last == i-1 && last > 0) && s.withdrawn(steps[i-1].place) {
			last = i
		}
	}
	return last
}
