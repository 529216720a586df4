package cli

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/config/ledger"
	"github.com/cairn/cairn/explorer/internal/config/plan"
	"github.com/cairn/cairn/plugins/sdk"
)

// agentPlugin is the player that runs an outside program.
const agentPlugin = "agent"

// builderSetting is the agent's setting that names its program.
const builderSetting = "builder"

// playerFlags say who plays, in place of the ledger's player.
type playerFlags struct {
	player    string
	noSandbox bool
}

func (f *playerFlags) add(cmd *cobra.Command, p *plan.Plan) {
	flags := cmd.Flags()
	flags.StringVar(&f.player, "player", "", "who plays: codex, claude, gemini, opencode, a plugin such as scout, random or model, "+
		"or a command given the prompt on stdin, as `NAME|CMD` (default: the ledger's player)")
	flags.StringArrayVar(&p.Player.Secrets, "player-env", nil, "pass this `variable`, such as its login, on to the player")
	flags.BoolVar(&f.noSandbox, "no-sandbox", false, "let a coding CLI or a command play where there is no sandbox")
}

// choose binds the player that the flags name.
func (f *playerFlags) choose(p *plan.Plan) error {
	if f.player == "" && !f.noSandbox {
		return nil
	}
	l, err := p.LoadLedger()
	if err != nil {
		return err
	}
	bound, settings := l.Lookup(p.Name, ledger.Player), map[string]any{}
	if f.noSandbox {
		settings["no_sandbox"] = true
	}
	switch {
	case f.player == agentPlugin, f.player == "" && bound.Plugin == agentPlugin:
		bindAgent(&p.Player, bound, "--player", settings)
	case f.player != "" && !namesPlugin(p, f.player):
		settings[builderSetting] = f.player
		bindAgent(&p.Player, bound, "--player", settings)
	case f.noSandbox:
		return errors.New("--no-sandbox is for a player that is a coding CLI or a command; give one with --player")
	case f.player == "model" && bound.Model == nil:
		return errors.New("--player model: the ledger gives the player no model; give it one with `cairn ledger init`")
	default:
		p.Player.Plugin, p.Player.At = f.player, "--player"
	}
	return nil
}

// namesPlugin reports whether a word is a plugin's name. A path is a command, and so is a coding CLI's name.
func namesPlugin(p *plan.Plan, word string) bool {
	if strings.Contains(word, "/") || word != "model" && slices.Contains(builders, word) {
		return false
	}
	_, err := p.Plugins.Find(word)
	return err == nil
}

// bindAgent makes the agent the player, with a flag's settings over any that the ledger gives it.
func bindAgent(player *ledger.Binding, bound ledger.Binding, flag string, given map[string]any) {
	settings, folders := map[string]any{}, map[string]string{}
	if bound.Plugin == agentPlugin {
		_ = json.Unmarshal([]byte(bound.Settings.GetJson()), &settings)
		maps.Copy(folders, bound.Settings.GetFolders())
	}
	for key, value := range given {
		settings[key] = value
		folders[key], _ = os.Getwd()
	}
	data, _ := json.Marshal(settings)
	player.Plugin, player.At = agentPlugin, flag
	if given[builderSetting] != nil {
		player.Flagged = builderSetting
	}
	player.Settings = &sdk.Settings{Json: string(data), Folders: folders}
}
