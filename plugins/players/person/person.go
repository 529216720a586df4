// Package person is the player of `cairn play`. A plugin has no terminal, so it hands each request
// to the command line, over the socket that its settings name, and brings back the response.
package person

import (
	"bufio"
	"context"
	"net"

	"google.golang.org/protobuf/encoding/protodelim"

	"github.com/cairn/cairn/plugins/sdk"
)

type player struct{ Socket string }

// New returns the player. It is also an [sdk.Configurer].
func New() sdk.Player { return &player{} }

func (p *player) Configure(setup sdk.Setup) error {
	err := sdk.DecodeSettings(setup.Settings, p)
	if err == nil && p.Socket == "" {
		return &sdk.SettingError{Key: "socket", Problem: "this player needs a terminal; use cairn play TARGET"}
	}
	return err
}

func (p *player) Choose(ctx context.Context, req *sdk.ChooseRequest) (*sdk.ChooseResponse, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", p.Socket)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if _, err := protodelim.MarshalTo(conn, req); err != nil {
		return nil, err
	}
	resp := &sdk.ChooseResponse{}
	return resp, protodelim.UnmarshalFrom(bufio.NewReader(conn), resp)
}
