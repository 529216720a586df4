package toolbox

import (
	"slices"

	"github.com/cairn/cairn/explorer/internal/view/mapview"
	"github.com/cairn/cairn/plugins/sdk"
)

func titleOf(p *sdk.Place) string {
	for _, s := range p.GetScenes() {
		if !s.Dark {
			return s.Title
		}
	}
	return ""
}

// namesakes are the other places with a place's title.
func (b *Box) namesakes(id string) []*sdk.Place {
	p := b.world().Place(id)
	title := titleOf(p)
	return slices.DeleteFunc(b.world().Places(), func(other *sdk.Place) bool { return other == p || title == "" || titleOf(other) != title })
}

// hasTwin reports whether another place looks just as this one does.
func (b *Box) hasTwin(id string) bool {
	return slices.ContainsFunc(b.namesakes(id), func(other *sdk.Place) bool {
		return mapview.Description(other) == mapview.Description(b.world().Place(id))
	})
}

// mayHaveChanged reports whether a place may be another that has changed, which the map would keep
// apart: they have one title, and neither is of a maze.
func (b *Box) mayHaveChanged(here, other *sdk.Place) bool {
	return here != nil && slices.Contains(b.namesakes(here.Id), other) && !b.hasTwin(here.Id) && !b.hasTwin(other.Id)
}
