// Package sdk is all that the author of a Cairn plugin imports.
//
// A plugin is an executable whose main calls [Serve] with one of three things:
//
//   - a [Domain] is the ground: it starts runs, and answers actions with observations;
//   - a [Player] chooses actions;
//   - a [Helper] supplies one faculty at the wrap-up that follows every run.
//
// `cairn plugin new` writes one of each kind, and package sdktest tests it.
//
// Further abilities are optional interfaces: [Configurer], [Loader], [Observer], [Finisher],
// [Sparer], [Watcher], [Settler], [Auditor], [Meter], [Diagnoser] and [io.Closer].
// Methods are called one at a time, so a plugin needs no locks.
//
// The root owns all state: the [Map], the [Notebook] and a private [Memory] for each plugin.
// A plugin may be killed and started again at any time, and keeps only what it put there.
//
// Plugins never call a model. They return a [Question], and are called again with the [Answer].
//
// The data types are those of the wire contract; proto/cairn/v1 documents every field.
package sdk
