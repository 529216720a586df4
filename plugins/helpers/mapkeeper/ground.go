package mapkeeper

import (
	"github.com/cairn/cairn/plugins/helpers/mapkeeper/internal/reckoning"
	"github.com/cairn/cairn/plugins/internal/form"
	"github.com/cairn/cairn/plugins/sdk"
)

// onAnyGround adds the form that maps open ground to the one that maps rooms.
func onAnyGround(rooms sdk.Helper) sdk.Helper { return form.Helper(rooms, reckoning.New()) }
