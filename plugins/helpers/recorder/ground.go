package recorder

import (
	"github.com/cairn/cairn/plugins/helpers/recorder/internal/footage"
	"github.com/cairn/cairn/plugins/internal/form"
	"github.com/cairn/cairn/plugins/sdk"
)

// onAnyGround adds the form that records open ground to the one that records rooms.
func onAnyGround(rooms sdk.Helper) sdk.Helper { return form.Helper(rooms, footage.New()) }
