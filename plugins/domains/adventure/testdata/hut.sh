#!/bin/sh
# A terminal game with no titles, which describes a room briefly after the first visit.
room=yard score=0
describe() {
	case $room in
	yard) printf 'You are in a muddy yard. A hut stands\nto the north.\n' ;;
	hut) printf 'You are inside a hut.\n\nThere is a coin here.\n' ;;
	esac
}
printf 'Do you want help?\n> '
read -r _
describe
while printf '> ' && read -r verb rest; do
	case $verb in
	look) describe ;;
	north) room=hut && describe ;;
	south) room=yard && echo "You're back in the yard." ;;
	east) echo 'A hedge is in the way.' ;;
	take) score=7 && echo OK ;;
	inventory) echo 'You have nothing.' ;;
	score) echo "You scored $score points." ;;
	say) echo "$rest" ;;
	jump) echo 'You are dead.' && exit ;;
	where) sleep 600 & echo "$PWD $! $SECRET" ;;
	hang) sleep 600 ;;
	flood) yes ;;
	crash) exit 1 ;;
	*) echo "I don't know the word \"$verb\"." ;;
	esac
done
