package sdk

import "context"

// Domain is the ground. Its methods return errors for faults only: a refused action is a normal
// reply, with [EffectNone].
type Domain interface {
	// Describe takes the playbook's settings. It is called first, and once.
	// With a [SettingError], it should still return the ground's schema.
	Describe(ctx context.Context, settings *Settings) (*Ground, error)
	// Start begins a run, and returns what the player first sees.
	Start(ctx context.Context, req *StartRequest) (*Reply, error)
	// Act takes one action. It is called only while a run goes on.
	Act(ctx context.Context, action *Action) (*Reply, error)
}

// Reply is a domain's answer to Start or Act. The SDK owns it, and its observation, once it is
// returned; the slices in it may be shared, and are not changed.
type Reply struct {
	// Observation is what the player lived.
	Observation *Observation
	// Unseen is for grading. No plugin gets it. It may be nil.
	Unseen *Unseen
	// Offers, if set, stands in for the observation's, where they are slow to work out. It is called
	// only for the last of the turns that the root gets together, before any further Act. The domain
	// then sets the Way of its observations itself.
	Offers func() []*Offer
	// Then is an action that the domain wants to take for itself, such as a look. It comes back
	// through Act as a turn of its own, if the run has one left. The last reply of such a chain
	// has the cues, the effect among them, that hold for the player's action.
	Then *Action
	// CarriedOn, from Start, says that the player stands where the last run left off.
	CarriedOn bool
	// Facts, from Start, go into every briefing of the run.
	Facts string
	// Workspace, from Start, is for a player that takes its own steps.
	Workspace *Workspace

	refused bool
}

// Refuse is the reply to an action that changed nothing: the player is told why, and every cue
// stays as it was.
func Refuse(why string) *Reply {
	return &Reply{Observation: &Observation{Text: why, Effect: EffectNone}, refused: true}
}

// Player chooses actions.
type Player interface {
	Choose(ctx context.Context, req *ChooseRequest) (*ChooseResponse, error)
}

// Meter is a [Player] that uses a model of its own.
type Meter interface {
	// Metering says what its reports will tell of that model. It comes after Configure.
	Metering() Metering
}

// Consultant is a [Player] whose own model can answer a helper's question, and so review work.
type Consultant interface {
	// Consultancy comes after Configure.
	Consultancy() *Consultancy
	// Consult should return before its context's deadline, so that what it used is counted.
	Consult(ctx context.Context, req *ConsultRequest) (*ConsultResponse, error)
}

// ToolUser is a [Player] that can play by calling tools: see [Toolbox].
type ToolUser interface {
	// UsesToolbox says whether it will. It comes after Configure. In a session with work to land
	// there is no toolbox, whatever it says.
	UsesToolbox() bool
}

// Skimmer is a [Player] that may have no use for the words of a briefing, which take time to write.
type Skimmer interface {
	// SkipsBriefingText says whether its briefings may lack their Text. It comes after Configure.
	SkipsBriefingText() bool
}

// Helper supplies one faculty. An error is recorded as the reason why it was unavailable, and
// none of that call's edits are kept.
type Helper interface {
	Help(ctx context.Context, req *HelpRequest) (*HelpResponse, error)
}

// Observer is a [Helper] that follows turns as they happen.
type Observer interface {
	Observe(ctx context.Context, req *ObserveRequest) (*ObserveResponse, error)
}

// Finisher is a [Domain] with something to do after every run, however it ended.
type Finisher interface {
	Finish(ctx context.Context, outcome Outcome) error
}

// Sparer is a [Domain] whose own turns take the world's time.
type Sparer interface {
	// ActSparingly is Act for a player that keeps count of that time, as an agent or a person does.
	// Its reply has a Then only if the cues can't do without one.
	ActSparingly(ctx context.Context, action *Action) (*Reply, error)
}

// Watcher is a [Domain] in which things happen between turns.
type Watcher interface {
	// Watch returns at once what was seen since the last call of any method.
	Watch(ctx context.Context) ([]*Glimpse, error)
}

// Settler is a [Domain] that has goals of its own, and work that lands. Goals may return a
// [SettingError]. The contract's DomainService says when each method is called.
type Settler interface {
	Goals(ctx context.Context) (*GoalsResponse, error)
	Check(ctx context.Context, req *CheckRequest) (*CheckResponse, error)
	Settle(ctx context.Context, req *SettleRequest) (*SettleResponse, error)
}

// Auditor is a [Settler] whose landed work can be lost, as when a branch is deleted.
type Auditor interface {
	// Lost is called after Goals, with each place at which Settle has landed work. It returns those
	// whose work is gone, with the reason, and their goals are pending again.
	Lost(ctx context.Context, landed []string) (map[string]string, error)
}

// Concluder is a [Settler] that keeps an account of its own of how the goals stand, such as ticks in a list.
type Concluder interface {
	// Conclude is called when a session ends, and when the user has accepted or reopened a goal.
	// It may come in a process that has had no call of Goals.
	Conclude(ctx context.Context, req *ConcludeRequest) (*ConcludeResponse, error)
}

// Configurer is a plugin that needs to know where it has been put. It is called first, and once.
type Configurer interface {
	// Configure may return a [SettingError].
	Configure(setup Setup) error
}

// Setup is what the root says to a plugin as it starts.
type Setup struct {
	// Settings are the playbook's for a domain, and those of the ledger's slot for any other.
	Settings *Settings
	// Name is what the session's records are kept under.
	Name string
	// Folder is the plugin's to make and keep files in, from session to session.
	Folder string
}

// Diagnoser is a plugin that needs things of the machine, which `cairn doctor` lists.
type Diagnoser interface {
	// Diagnose looks for each, and changes nothing. It comes after Configure and Describe, even
	// when they have refused the settings.
	Diagnose(ctx context.Context) []*Need
}

// Loader is a plugin that uses the root's state. A domain gets only its own memory.
type Loader interface {
	// Load is called before any run, and again whenever the plugin must drop all that it knew
	// and work from this state instead. The SDK keeps the state current from then on.
	Load(state *State)
}
