package mapkeeper

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/plugins/sdk"
)

func (k *keeper) Help(_ context.Context, req *sdk.HelpRequest) (*sdk.HelpResponse, error) {
	folded := k.fold()
	if here := k.here(); here != string(k.Memory.Get(standingKey)) {
		k.Memory.Set(standingKey, []byte(here))
	}
	return &sdk.HelpResponse{Summary: fmt.Sprintf("%d places, %d folded", k.Map.Len(), folded)}, nil
}
