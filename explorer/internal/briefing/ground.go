package briefing

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// openGround says where the player stands on open ground.
func openGround(text *strings.Builder, _ *sdk.Map, pose *sdk.Pose) {
	fmt.Fprintf(text, "You stand at (%.0f, %.0f), facing %.0f degrees.\n", pose.X, pose.Y, pose.Heading)
}
