// Package reflector is the helper that writes the notebook: lessons as lived, and one thing to try.
package reflector

import (
	"context"
	"errors"

	"github.com/cairn/cairn/plugins/sdk"
)

// New returns the reflector.
func New() sdk.Helper { return &reflector{} }

type reflector struct{}

func (r *reflector) Help(context.Context, *sdk.HelpRequest) (*sdk.HelpResponse, error) {
	return nil, errors.New("this build's reflector draws no lessons")
}
