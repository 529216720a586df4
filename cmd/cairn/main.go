// Cairn explores unknown ground unattended, and keeps a map and a notebook of it.
package main

import (
	"os"

	"github.com/cairn/cairn/explorer/cli"
	"github.com/cairn/cairn/plugins/domains/adventure"
	"github.com/cairn/cairn/plugins/domains/codebase"
	"github.com/cairn/cairn/plugins/domains/game"
	"github.com/cairn/cairn/plugins/helpers/evaluator"
	"github.com/cairn/cairn/plugins/helpers/judge"
	"github.com/cairn/cairn/plugins/helpers/mapkeeper"
	"github.com/cairn/cairn/plugins/helpers/planner"
	"github.com/cairn/cairn/plugins/helpers/recorder"
	"github.com/cairn/cairn/plugins/helpers/reflector"
	"github.com/cairn/cairn/plugins/helpers/scorer"
	"github.com/cairn/cairn/plugins/players/agent"
	"github.com/cairn/cairn/plugins/players/model"
	"github.com/cairn/cairn/plugins/players/person"
	"github.com/cairn/cairn/plugins/players/random"
	"github.com/cairn/cairn/plugins/players/scout"
)

var bundled = map[string]func() any{
	"adventure": func() any { return adventure.New() },
	"codebase":  func() any { return codebase.New() },
	"game":      func() any { return game.New() },
	"scout":     func() any { return scout.New() },
	"random":    func() any { return random.New() },
	"person":    func() any { return person.New() },
	"model":     func() any { return model.New() },
	"agent":     func() any { return agent.New() },
	"recorder":  func() any { return recorder.New() },
	"mapkeeper": func() any { return mapkeeper.New() },
	"reflector": func() any { return reflector.New() },
	"scorer":    func() any { return scorer.New() },
	"planner":   func() any { return planner.New() },
	"evaluator": func() any { return evaluator.New() },
	"judge":     func() any { return judge.New() },
}

func main() { os.Exit(cli.Main(bundled)) }
