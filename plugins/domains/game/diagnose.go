package game

import (
	"context"

	"github.com/cairn/cairn/plugins/domains/game/internal/desktop"
	"github.com/cairn/cairn/plugins/sdk"
)

// Diagnose calls Xvfb optional, since Describe refuses the settings that can't do without it.
func (d *domain) Diagnose(context.Context) []*sdk.Need {
	server := &sdk.Need{Name: "Xvfb, for desktop games", Optional: true}
	if _, err := desktop.Find("Xvfb"); err != nil {
		server.Problem = err.Error() + "\nOn Debian: sudo apt install xvfb. Only games that draw through X11 can be played."
	}
	return []*sdk.Need{server}
}
