// Package evidence says what test results show about a change. It runs nothing: the domain brings
// it each gate's results on the old and the new code, with the old and the new tests.
//
// Green gates show that nothing broke, and not that a task is done. So a change is split into its tests and its
// code ([Split]). Tests are known by their paths, and in Rust by their #[cfg(test)] modules. If both sides changed,
// the gates run twice more, with the new tests over the old code and the old tests over the new code, and the
// results are compared by name:
//   - A test that fails on the old code and passes on the new has turned from red to green, which is proof.
//   - If the old code doesn't build with the new tests, a passing test with a new name is proof of a new API. So
//     are cases added to an old test, if no test has lost a line or is newly skipped.
//   - A test that was already failing is proof only if it passes twice running, and with the old tests too. If it
//     is green or gone only because the tests changed, it is bent.
//   - A test that was there before the work must be red twice on the old code, or it is flaky and proves nothing.
//     One that fails often can still do so twice by chance. A new test is run on the old code once.
//   - Old tests that fail on the new code are broken. An intended change and a test fitted to a bug look alike
//     here, so that is left to a reviewer or the user.
//   - Snapshots are made from the code, so alone they prove nothing. Nor do new tests that time out on the old code.
//
// A gate that names no test is compared as a whole, and doctests only by name. Proof here means that the code
// changed as some test says. Whether that is what the task asked for is a reviewer's to say.
package evidence
