// Package codebase is the domain whose ground is a git repository.
package codebase

import (
	"context"
	_ "embed"
	"errors"

	"github.com/cairn/cairn/plugins/sdk"
)

//go:embed settings.schema.json
var settingsSchema string

type domain struct{}

// New returns the codebase domain.
func New() sdk.Domain { return &domain{} }

var errUnfinished = errors.New("the codebase domain can't run yet")

func (d *domain) Describe(context.Context, *sdk.Settings) (*sdk.Ground, error) {
	return &sdk.Ground{SettingsSchema: settingsSchema}, errUnfinished
}

func (d *domain) Start(context.Context, *sdk.StartRequest) (*sdk.Reply, error) {
	return nil, errUnfinished
}

func (d *domain) Act(context.Context, *sdk.Action) (*sdk.Reply, error) { return nil, errUnfinished }
