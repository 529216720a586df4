package adventure

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/plugins/domains/adventure/internal/caves"
	"github.com/cairn/cairn/plugins/domains/adventure/internal/prose"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	defaultWorld = 1
	defaultRooms = 60
)

type cavesGame struct {
	world *caves.World
	play  *caves.Game
}

func openCaves(world *uint64, rooms *int) (*ground, error) {
	if world == nil {
		world = new(uint64(defaultWorld))
	}
	if rooms == nil {
		rooms = new(defaultRooms)
	}
	if *rooms < caves.FewestRooms || *rooms > caves.MostRooms {
		return nil, &sdk.SettingError{Key: "rooms", Problem: fmt.Sprintf("got %d, want %d to %d", *rooms, caves.FewestRooms, caves.MostRooms)}
	}
	return &ground{
		game:       &cavesGame{world: caves.Generate(*world, *rooms)},
		world:      fmt.Sprintf("caves %d of %d rooms", *world, *rooms),
		repeatable: true,
	}, nil
}

func (c *cavesGame) start(_ context.Context, seed uint64) (page *prose.Page, _ error) {
	c.play, page = c.world.Start(seed)
	return page, nil
}

func (c *cavesGame) send(_ context.Context, line string) (*prose.Page, error) {
	return c.play.Send(line), nil
}

func (c *cavesGame) unseen() *sdk.Unseen {
	return &sdk.Unseen{Room: c.play.Room(), ReachableRooms: uint32(c.world.Rooms())}
}

func (*cavesGame) close() error { return nil }
