package roam

// tuning holds the scout's numbers for open ground. Lengths are in metres, on the scale at which the
// player is as tall as a person, and angles in degrees. None is of any one game: steps and turns come
// from the domain's offers, and an enemy's reach and timing are learned (enemy.go).
var tuning = struct {
	// What a metre costs beyond its length: through a wall, over a drop, where a step has failed, and
	// within an enemy's reach. The map may be wrong, so nothing is impassable.
	wallToll, dropToll, shunToll, enemyToll float32

	// lookAhead is how many cells of the way are searched for one to walk straight to.
	lookAhead int
	// A step stops so far short of a drop or a wall, and passes so far to the side of a drop.
	shortOfDrop, shortOfWall, besideDrop float64
	// justAhead is where whatever stops a step is taken to be.
	justAhead float64
	// blindStep is the least that is walked into the unknown, where only walking shows the ground.
	blindStep float64
	// An error of heading under askew isn't worth an input. A turn of at most widestTurn keeps
	// landmarks in sight, and so keeps the heading.
	askew, widestTurn float64
	// mostSpins is how many turns in a row are made before a step.
	mostSpins int
	// useReach is how near a wall must be to try it.
	useReach float64

	// patience is how many inputs may pass without getting nearer to a goal.
	patience int
	// A goal that was given up bars others within givenUpReach, and a wall that was tried within triedReach.
	givenUpReach, triedReach float64
	// What a goal's sort and surroundings are worth, in metres of walking.
	tryHandicap, passageBonus, turnAboutCost float64
	// A passage lends its bonus to the ground within passageReach.
	passageReach float64
	// A wall straight ahead within facingReach needs no steering to try.
	facingReach float64
	// Each failure makes goals within failureReach dearer, the nearest by failureCost.
	failureReach, failureCost float64
	// leastUnknown is how many of the 49 cells around must be unknown for a look to be worth it.
	// Where a look takes a walk, it is leastUnknownBlind.
	leastUnknown, leastUnknownBlind int

	// The scout is at a place within thereReach. Within besideReach it is as near as a solid thing allows.
	thereReach, besideReach float64
	// On the way to a place beyond known ground, a metre of that gap counts for unchartedToll of the way,
	// and each cell of drop or wall that would be crossed for crossingHandicap.
	unchartedToll    float32
	crossingHandicap float64
	// A resting point within sameRest of one that was reached is the same. A goal beyond farGoal is worth a word.
	sameRest, farGoal float64
	// mostAttempts is how often it sets out anew for a place that it gets no nearer to.
	mostAttempts int

	// armsLength is the least that an enemy is taken to reach: as far as a person with a weapon.
	armsLength float64
	// leeway is kept beyond an enemy's reach, since distances are rough.
	leeway float64
	// firstWaits is how many waits an enemy is given to strike, until the time between blows is known.
	firstWaits int
}{
	wallToll: 90, dropToll: 120, shunToll: 60, enemyToll: 1.5,

	lookAhead: 14, shortOfDrop: 0.6, shortOfWall: 0.45, besideDrop: 0.4, justAhead: 0.7, blindStep: 2.2,
	askew: 20, widestTurn: 60, mostSpins: 5, useReach: 1.7,

	patience: 9, givenUpReach: 1.5, triedReach: 2.4,
	tryHandicap: 14, passageBonus: 14, turnAboutCost: 3, passageReach: 6,
	facingReach: 7, failureReach: 7, failureCost: 12, leastUnknown: 14, leastUnknownBlind: 20,

	thereReach: 0.9, besideReach: 3, mostAttempts: 4,
	unchartedToll: 3, crossingHandicap: 4, sameRest: 8, farGoal: 18,

	armsLength: 2, leeway: 0.5, firstWaits: 25,
}
