package reflector_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/plugins/sdk"
)

func TestAFatalActionIsVetoedUntilItIsSurvived(t *testing.T) {
	s := newSession(t)
	s.run("down: died -10")
	s.want("Death came on going down from Hall, in run 1 (“Reply to down.”).")
	s.run("down: died -10")
	s.want("Going down from Hall was fatal in runs 1 and 2 (“Reply to down.”). [avoid 'down' at Hall]")
	s.run("take rope: changed +rope", "down: >Pit")
	s.want("Death came on going down from Hall, in runs 1 and 2 (“Reply to down.”). That action was survived with rope in hand.")
}

func TestAFightThatIsSometimesSurvivedIsNoVeto(t *testing.T) {
	s := newSession(t)
	s.run("take axe: changed +axe", "hit ogre: changed", "hit ogre: died")
	for range 4 {
		s.run("take axe: changed +axe", "hit ogre: died")
	}
	s.want("Death came at Hall in 5 runs, first in runs 1, 2 and 3, after 'hit ogre' (“Reply to hit ogre.”). That action has also been survived.")
}

func TestAPlaceThatKillsIsNotBlamedOnTheActions(t *testing.T) {
	s := newSession(t)
	for _, action := range []string{"sing", "wait", "pray", "sing"} {
		s.run(action + ": died")
	}
	s.want("Hall is dangerous: death came there in 4 runs, first in runs 1, 2 and 3, after different actions. One was 'sing' (“Reply to sing.”).")
}

func TestADeathThatOnlyThePlayerClaimsTeachesNothing(t *testing.T) {
	s := newSession(t)
	run := s.live("look:")
	run.Outcome = sdk.Died
	s.must(&sdk.HelpRequest{Run: run})
	s.want()
}

func TestDarknessAndLight(t *testing.T) {
	s := newSession(t)
	s.run("down: >Cellar dark", "north: died")
	s.run("down: >Cellar dark", "east: died")
	s.run("get lamp: changed +lamp", "east: >Den", "west: >Hall", "down: >Cellar dark", "light lamp: changed lit -lamp +lamp_(lit)")
	s.run("get lamp: changed +lamp", "down: >Cellar dark", "turn on lamp: changed lit")
	s.want(
		"Moving about in the dark was fatal in runs 1 and 2 (“Reply to north.”). [avoid in the dark]",
		"Going down from Hall without a light leads into the dark, which was fatal in runs 1 and 2.",
		"In the dark, 'light lamp' brought light. [do 'light lamp' in the dark]",
		"At Hall, 'get lamp' gets the lamp that 'light lamp' needs. [do 'get lamp' at Hall]")
}

func TestALessonCitesTheTurnsThatShowIt(t *testing.T) {
	s := newSession(t)
	s.run("look:", "get lamp: changed +lamp", "west: none", "open door: changed", "west: >Den dark", "light lamp: changed lit")
	cited := map[string][]uint32{}
	for _, l := range s.Notebook.Lessons() {
		for _, c := range l.Evidence {
			cited[l.Text[:18]] = append(cited[l.Text[:18]], c.Turn)
		}
	}
	if taking, shut := cited["At Hall, 'get lamp"], cited["At Hall, west was "]; !slices.Equal(taking, []uint32{2}) || !slices.Equal(shut, []uint32{5, 3}) {
		t.Errorf("the lessons cite %v", cited)
	}
}

func TestLightThatIsOnlyCarried(t *testing.T) {
	s := newSession(t)
	s.run("get orb: changed +orb", "get hat: changed +hat", "down: >Cellar")
	s.run("down: >Cellar dark")
	s.run("get orb: changed +orb", "get hat: changed +hat", "down: >Cellar")
	s.run("get orb: changed +orb", "down: >Cellar")
	s.run("down: >Cellar dark")
	s.want("Dark places such as Cellar were lit after 'get orb' at Hall. [do 'get orb' at Hall]")
}

func TestWhatOpensAWayIsNarrowedDownOverRuns(t *testing.T) {
	s := newSession(t)
	s.run("west: none")
	s.run("take hat: changed +hat", "ring bell: changed", "sing: none", "open door: changed", "close door: changed", "open door: changed", "west: >Den")
	s.want("At Hall, west was shut (“Reply to west.”), and open after 'ring bell' and 'open door', which may not be why. [do 'ring bell' 'open door' at Hall]")
	s.run("open door: changed", "west: >Den")
	s.want("At Hall, west is shut in each new life until 'open door' (“Reply to west.”). [do 'open door' at Hall]")
	s.run("north: none", "open door: changed", "north: >Den")
	s.run("open oak door: changed", "west: >Den")
	s.want("At Hall, west is shut in each new life until 'open door' (“Reply to west.”). [do 'open door' at Hall]")
	s.run("west: >Den", "east: >Hall", "north: >Den")
	s.want()
}

func TestADeedThatTheRefusalNamesComesBeforeOneThatWasOnlyNear(t *testing.T) {
	s := newSession(t)
	for range 2 {
		s.run("west: none =Not_without_your_pager.", "turn dial: changed", "down: >Cellar", "take all: changed +pager", "up: >Hall", "west: >Den")
	}
	s.want("At Hall, west is shut in each new life until 'take all' at Cellar (“Not without your pager.”).")
}

func TestOneLifeShowsWhatOpensAWayIfTheRefusalNamesIt(t *testing.T) {
	s := newSession(t)
	s.run("west: none =The_gate_is_locked.", "unlock gate with iron key: changed", "west: >Den")
	s.want("At Hall, west was shut until 'unlock gate with iron key' (“The gate is locked.”). [do 'unlock gate with iron key' at Hall]")
}

func TestWhatIsLeftOnceTheLikeliestDeedIsRuledOutIsNoCause(t *testing.T) {
	s := newSession(t)
	s.run("west: none", "down: >Cellar", "stand: changed", "up: >Hall", "blow whistle: changed", "west: >Den")
	s.run("down: >Cellar", "stand: changed", "up: >Hall", "west: >Den")
	s.want()
}

func TestAReplyThatRefusesEverythingShutsNoWay(t *testing.T) {
	s := newSession(t)
	const asked = ": none =Answer_yes_or_no."
	s.run("search couch"+asked, "take all"+asked, "sing"+asked, "west"+asked, "no: changed", "west: >Den")
	s.want()
}

func TestANeedHasNeedsOfItsOwn(t *testing.T) {
	s := newSession(t)
	s.run("move rug: changed", "down: none", "open hatch: changed", "down: >Cellar")
	s.want("At Hall, down was shut (“Reply to down.”), and open after 'open hatch', which may not be why. So far, 'move rug' always came first. [do 'move rug' 'open hatch' at Hall]")
	s.run("open hatch: none")
	s.want("At Hall, down was shut (“Reply to down.”), and open after 'move rug' and 'open hatch', which may not be why. [do 'move rug' 'open hatch' at Hall]")
}

func TestALifeGoesOnOverRunsThatCarryOn(t *testing.T) {
	s := newSession(t)
	s.run("west: none", "open door: changed")
	s.run("...", "west: >Den")
	s.want("At Hall, west was shut (“Reply to west.”), and open after 'open door', which may not be why. [do 'open door' at Hall]")
	want := "At Hall, west is shut in each new life until 'open door' (“Reply to west.”). [do 'open door' at Hall]"
	// A restarted reflector doesn't know what this life has done, and holds nothing against the lesson.
	s.run("open door: changed")
	s.helper = nil
	s.run("...", "west: >Den")
	s.want(want)
	run := s.live("open door: changed", "look:", "west: >Den")
	run.Turns = append(run.Turns[:1], run.Turns[2:]...)
	s.must(&sdk.HelpRequest{Run: run})
	s.want(want)
}

func TestAGainClaimsOnlyNeedsThatAFailureShowed(t *testing.T) {
	s := newSession(t)
	s.run("ring bell: changed", "take hat: changed +hat", "open box: changed", "take gem: changed +gem +5")
	s.want("At Hall, 'take gem' scored 5. [do 'take gem' at Hall]")
	s.run("ring bell: changed", "take gem: none")
	s.run("open box: changed", "get gem: changed +gem +5")
	s.want("At Hall, 'take gem' scored 5, after 'open box'. [do 'open box' 'take gem' at Hall]")
	for range 3 {
		s.run("open box: changed", "take gem: none")
	}
	s.want()
}

func TestArrivingIsOneLessonWhateverTheRouteOrTheMerges(t *testing.T) {
	s := newSession(t)
	s.run("east: >Den +10", "west: >Hall", "east: >Den")
	s.run("north: >Yard", "east: >Den +10")
	s.run("up: >Lair +10")
	s.Apply(sdk.Put(&sdk.Merge{Place: "Den", Into: "Lair"}))
	s.run()
	s.want("Reaching Lair scored 10; one way there is east from Hall.")
	if l := s.Notebook.Lesson("r0001"); l.Standing != sdk.Confirmed || l.Place != "Hall" || len(l.Evidence) != 3 {
		t.Errorf("got %v", l)
	}
}

func TestAThingIsTheSameUnderALongerName(t *testing.T) {
	s := newSession(t)
	s.run("take all: changed +hat +lamp", "east: >Den", "drink: changed -lamp +brass_lamp", "down: >Cellar dark", "light lamp: changed lit")
	s.want("In the dark, 'light lamp' brought light. [do 'light lamp' in the dark]", "At Hall, 'take all' gets the lamp that 'light lamp' needs. [do 'take all' at Hall]")
}

func TestAWallThatGivesWayIsDoubted(t *testing.T) {
	for _, twin := range []bool{false, true} {
		s := newSession(t)
		for _, id := range []string{"Hall", "A", "B", "C"} {
			title := map[bool]string{true: "Cave", false: id}[twin]
			s.Apply(sdk.Put(&sdk.Place{Id: id, Name: id, Scenes: []*sdk.Scene{{Title: title}}}),
				sdk.Put(&sdk.Edge{From: id, Action: &sdk.Action{Name: "up"}, State: sdk.Blocked, Reply: "Reply to west."}))
		}
		s.run("west: none", "pray: changed", "west: >Den")
		s.want()
		if s.run("pray: changed", "west: >Den"); (len(s.Notebook.Lessons()) == 0) != twin {
			t.Errorf("among twins %v: %v", twin, s.Notebook.Lessons())
		}
	}
}

func TestLosses(t *testing.T) {
	s := newSession(t)
	s.run("break vase: changed -3", "take hat: changed +hat", "east: >Den -hat")
	s.want("At Hall, 'break vase' lowered the score by 3.")
	s.run("break vase: changed -3", "take hat: changed +hat", "east: >Den -hat")
	s.want("At Hall, 'break vase' lowered the score by 3. [avoid 'break vase' at Hall]", "Going east from Hall lost hat.")
}

func TestAOneWayPassageIsRetiredWhenAWayBackIsFound(t *testing.T) {
	s := newSession(t)
	s.run("down: >Pit", "up: none")
	s.run("down: >Pit")
	s.want("Going down from Hall is one way: from Pit, 'up' doesn't lead back (“Reply to up.”).")
	s.run("down: >Pit", "east: >Hall")
	s.want()
}

func TestNothingIsSentWhenNothingIsLearned(t *testing.T) {
	s := newSession(t)
	for range 5 {
		s.run("west: none", "open door: changed", "west: >Den +10", "take gem: changed +gem +5", "east: >Hall")
	}
	if len(s.sent) > 0 || len(s.Notebook.Lessons()) != 3 {
		t.Errorf("sent %v, with the lessons %v", s.sent, s.Notebook.Lessons())
	}
}

func TestTheSuggestionChangesOnceTriedOrPassedOver(t *testing.T) {
	s := newSession(t)
	for _, way := range []string{"north", "east", "west"} {
		s.Apply(sdk.Put(&sdk.Edge{From: s.place("Hall"), Action: &sdk.Action{Name: way}, State: sdk.Seen}))
	}
	var got []string
	for _, lines := range [][]string{{}, {"look:"}, {"north: none"}, {}, {}, {}, {"west: >Den"}} {
		s.run(lines...)
		got = append(got, s.Notebook.Suggestion().Action.GetName())
	}
	if fmt.Sprint(got) != "[north north east east east west north]" || !strings.Contains(s.Notebook.Suggestion().Text, "again") {
		t.Errorf("got %v, and last %v", got, s.Notebook.Suggestion())
	}
}

func TestItComparesWithTheBestRunFromWhereTheyPart(t *testing.T) {
	s := newSession(t)
	best := s.live("north: >Yard", "west: >Shed", "east: >Yard", "east: >Den", "take gem: changed +5")
	resp := s.must(&sdk.HelpRequest{Run: s.live("north: >Yard", "up: >Tree"), Best: best, Missing: []string{"the recorder's notes"}})
	want := "No new lessons. Run 1 scored 5 to this run's 0; they part at Yard, where it went on with 'east' and next scored with 'take gem' at Den. Worked without: the recorder's notes"
	if try := s.Notebook.Suggestion(); resp.Summary != want || try.Place != "Yard" || try.Action.Name != "east" {
		t.Errorf("got %q and %v", resp.Summary, try)
	}
}

func TestWhateverIsLivedLessonsCiteItAndNamePlacesThatExist(t *testing.T) {
	line := rapid.SampledFrom([]string{
		"east: >Den", "east: >Den +10", "east: none", "west: >Yard -lamp", "down: >Pit dark", "up: >Den lit", "up: none", "look:",
		"take lamp: changed +lamp", "take lamp: changed +lamp +5", "take lamp: none", "drop lamp: changed -lamp -5",
		"light lamp: changed lit", "open door: changed", "open door: none", "close door: changed",
	})
	end, place := rapid.SampledFrom([]string{"look:", "east: died", "jump: died"}), rapid.SampledFrom([]string{"Den", "Yard", "Pit"})
	rapid.Check(t, func(rt *rapid.T) {
		s, lengths := newSession(t), map[uint32]int{}
		for range 8 {
			lines := append(rapid.SliceOfN(line, 0, 12).Draw(rt, "lines"), end.Draw(rt, "end"))
			run := s.live(lines...)
			if from, into := place.Draw(rt, "from"), place.Draw(rt, "into"); run.Number%3 == 0 && s.Map.Place(into) != nil {
				s.Apply(sdk.Put(&sdk.Merge{Place: from, Into: into}))
			}
			s.must(&sdk.HelpRequest{Run: run})
			lengths[run.Number] = len(lines)
			for _, l := range s.Notebook.Lessons() {
				lived := len(l.Evidence) > 0 && !slices.ContainsFunc(l.Evidence, func(c *sdk.Citation) bool { return c.Turn == 0 || int(c.Turn) > lengths[c.Run] })
				if !lived || s.Map.Place(l.Place) == nil && l.Place != "" || strings.Contains(l.Text, "unknown place") {
					rt.Fatalf("got %v", l)
				}
			}
		}
	})
}

// dies is a run whose last action is fatal, in these words.
func (s *session) dies(words string, lines ...string) {
	s.t.Helper()
	run := s.live(lines...)
	run.Turns[len(lines)].Observation.Text = "Nothing happens.\n" + words + "\n  *** You have died ***\nYou wake."
	s.must(&sdk.HelpRequest{Run: run})
}

func TestADeathThatComesAnywhereIsBlamedOnNoPlace(t *testing.T) {
	s := newSession(t)
	for _, place := range []string{"Den", "Yard", "Pit", "Shed", "Loft"} {
		s.dies("The blade turns on you.", "east: >"+place, "hit "+place+" with cursed blade: died")
	}
	s.want("Actions that end in 'with cursed blade' were fatal at Den, Loft and elsewhere, in 5 runs, first in runs 1, 2 and 3 (“Nothing happens. The blade turns on you.”).")
}

func TestATimerIsNotBlamedOnTheLastAction(t *testing.T) {
	s := newSession(t)
	const thirst = "You die of thirst."
	s.dies(thirst, "wait: died")
	s.dies(thirst, "wait: died")
	s.dies("a sign with no full stop\n"+thirst, "east: >Den", "read sign: died")
	s.want(
		"Death came at Hall in runs 1 and 2, after 'wait' (“Nothing happens. You die of thirst.”). That death has also come elsewhere, after other actions.",
		"Death came at Den in run 3, after 'read sign' (“Nothing happens. a sign with no full stop You die of thirst.”). That death has also come elsewhere, after other actions.")
}

func TestADeathInTheDomainsOwnTurnIsToldInThatTurnsWords(t *testing.T) {
	s := newSession(t)
	run := s.live("sing: changed", "look: died =You_freeze.")
	run.Turns[2].Actor = sdk.ByDomain
	s.must(&sdk.HelpRequest{Run: run})
	s.want("Death came at Hall in run 1, after 'sing' (“You freeze.”).")
}

func TestAWayIsFatalUnlessItsDeathMostlyComesWithoutOne(t *testing.T) {
	for others, want := range map[string]int{"down": 6, "wait": 1} {
		s := newSession(t)
		for i, place := range []string{"Den", "Den", "Yard", "Pit", "Shed", "Loft", "Barn", "Yard", "Pit", "Shed"} {
			action := map[bool]string{true: "down", false: others}[i < 2]
			run := s.live("east: >"+place, action+": died")
			run.Turns[2].Observation.Text = "You die."
			if action == "down" {
				s.Apply(sdk.Put(&sdk.Edge{From: place, Action: run.Turns[2].Action, State: sdk.Fatal}))
			}
			s.must(&sdk.HelpRequest{Run: run})
		}
		lessons := slices.DeleteFunc(s.Notebook.Lessons(), func(l *sdk.Lesson) bool { return l.Standing == sdk.Retired })
		blamed := slices.ContainsFunc(lessons, func(l *sdk.Lesson) bool { return strings.HasPrefix(l.Text, "Going down from Den was fatal") })
		if len(lessons) != want || blamed != (others == "down") {
			t.Errorf("with the others after %q: %v", others, lessons)
		}
	}
}

func TestALightThatFailsIsNotThePlacesFault(t *testing.T) {
	s := newSession(t)
	s.dies("Something eats you.", "down: >Cellar dark", "wait: died")
	s.dies("Something eats you.", "up: >Attic dark", "wait: died")
	s.dies("Something eats you.", "east: >Den", "wait: died")
	s.want("Being in the dark was fatal in runs 1 and 2 (“Nothing happens. Something eats you.”).")
}

func TestAnAttemptTeachesWhichCheckCaughtItOut(t *testing.T) {
	s := newSession(t)
	attempt := func(outcome sdk.Outcome, findings ...*sdk.Finding) {
		run := s.live("edit: changed")
		run.Outcome = outcome
		s.must(&sdk.HelpRequest{Run: run, Review: &sdk.Review{
			Goal: &sdk.Goal{Id: "a", Title: "Add sub"}, Work: &sdk.Work{Files: []string{"calc.py"}}, Findings: findings,
		}})
	}
	red := &sdk.Finding{Name: "pytest", Summary: "1 failed"}
	attempt(sdk.Stuck, red)
	s.want("“Add sub” kept failing the check 'pytest' (1 failed).")
	attempt(sdk.Done, red, &sdk.Finding{Name: "pytest", Passed: true})
	s.want("“Add sub” first failed the check 'pytest' (1 failed), and passed with changes to calc.py.")
	if try := s.Notebook.Suggestion().Text; !strings.Contains(try, "'pytest': it failed in run 2") {
		t.Error(try)
	}
}

func TestAGamesFirstPointsAreALesson(t *testing.T) {
	s := newSession(t)
	run := s.live("ring bell: changed +5")
	run.Turns[0].Observation.Score = nil
	s.must(&sdk.HelpRequest{Run: run})
	s.want("At Hall, 'ring bell' scored 5. [do 'ring bell' at Hall]")
}

func TestWhatEveryStepCostsIsNoLesson(t *testing.T) {
	s := newSession(t)
	for range 2 {
		run := s.live("north: >Yard -1", "honk: changed -10", "east: >Stand -1", "drop fare: changed +20")
		for i, reward := range []float64{0, -1, -10, -1, 20} {
			run.Turns[i].Observation.Reward = &reward
		}
		s.must(&sdk.HelpRequest{Run: run})
	}
	s.want("At Yard, 'honk' lowered the score by 10. [avoid 'honk' at Yard]", "At Stand, 'drop fare' scored 20. [do 'drop fare' at Stand]")
}

func TestALessonOnAnExactStateIsOfThatStateAlone(t *testing.T) {
	s := newSession(t)
	live := func(lines ...string) {
		run := s.live(lines...)
		for _, turn := range run.Turns {
			turn.Observation.Scene = &sdk.Scene{Key: turn.Place}
			turn.Observation.Text = "Splash."
		}
		s.must(&sdk.HelpRequest{Run: run})
	}
	for range 2 {
		live("honk: none -10", "north: >Yard", "honk: none -10", "east: >Stand +20")
	}
	s.want("At Yard, 'east' scored 20. [do 'east' at Yard]",
		"At Hall, 'honk' lowered the score by 10. [avoid 'honk' at Hall]", "At Yard, 'honk' lowered the score by 10. [avoid 'honk' at Yard]")

	s = newSession(t)
	for i := range 8 {
		live(fmt.Sprintf("go %d: >Floe_%d", i, i), "skate: died")
	}
	for _, l := range s.Notebook.Lessons() {
		if l.Place == "" {
			t.Errorf("a lesson for everywhere: %s", l.Text)
		}
	}
}

func TestNoLessonRestsOnAnUnsureLoad(t *testing.T) {
	for name, c := range map[string]struct {
		life  []string
		claim string
	}{
		"a toll":  {[]string{"take gem: changed +gem LOAD", "north: >Yard -gem sure"}, "gem"},
		"a death": {[]string{"take gem: changed +gem LOAD", "north: died"}, "carrying"},
	} {
		for _, load := range []string{"sure", "unsure"} {
			s := newSession(t)
			for range 4 {
				s.must(&sdk.HelpRequest{Run: s.live(strings.Replace(c.life[0], "LOAD", load, 1), c.life[1])})
			}
			claimed := slices.ContainsFunc(s.Notebook.Lessons(), func(l *sdk.Lesson) bool { return strings.Contains(l.Text, c.claim) })
			if claimed != (load == "sure") {
				t.Errorf("%s, with a load that is %s: got %v", name, load, s.Notebook.Lessons())
			}
		}
	}
}
