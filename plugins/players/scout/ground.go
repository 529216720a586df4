package scout

import (
	"github.com/cairn/cairn/plugins/internal/form"
	"github.com/cairn/cairn/plugins/players/scout/internal/roam"
	"github.com/cairn/cairn/plugins/sdk"
)

// onAnyGround adds the form that plays open ground to the one that plays rooms.
func onAnyGround(rooms sdk.Player) sdk.Player { return form.Player(rooms, roam.New()) }
