package cli

import (
	"io"

	"github.com/cairn/cairn/explorer/internal/drawing"
	"github.com/cairn/cairn/plugins/sdk"
)

// printSVG writes a map as a drawing that stands alone.
func (a *app) printSVG(m *sdk.Map) error {
	_, err := io.WriteString(a.stdout, drawing.SVG(m, drawing.Options{}))
	return err
}
