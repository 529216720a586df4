"""Turns the frames of a game of grids into observations, with every cue that Cairn's players use.

All of it comes from the frames and the actions, and is learned afresh in each play of a game.

A figure is cells of one colour that touch by their sides. The figures are the objects, with two
exceptions on a frame of 32 cells a side or more. Short strokes of one colour that touch by their
corners, as in a thin ring, are one object. More than twelve lone specks of one colour are texture,
which is not listed. One click is offered for each object, ranked higher if it is coloured and about
the size of a button, and one for each colour's texture.

Each turn's text says what moved or turned, and where other cells changed, place by place. A figure
has moved if one of its colour and shape has gone from elsewhere, and what touches it and went the
same way is part of the same thing. Where that is in doubt, only the changed cells are told: if a
twin may have moved instead, if the figure may be a piece of something that changed its shape, or
if it is floor that was uncovered. A thing that goes in one place as its like appears in another
can't be told from one that moved.

The player is the thing that each key sends a way of its own. Keys named up, down, left and right
are expected to do as they say, so one press is enough for those. Other keys must each be seen to
do the same again. The player is named only while all its parts show, and while it can be told
from its twins.

A counter is cells that count actions or time. It is no part of the state, so the map and the loop
guard know a state when they meet it again. There are two kinds:

- A bar changes bit by bit along a line, whatever the action. One at the edge is found after two of
  its steps, and hides the whole of its rows or columns. One further in takes five steps. Once
  there is a bar, another takes three times as many.
- A number is found once its last digit has shown eight shapes in a row, under more than one action.
  The digits beside it are hidden with it. A number that only some actions change is taken for state.
"""

from cairn.grids._eyes import CLICK, RESET, Eyes
from cairn.grids._figures import Frame

__all__ = ["CLICK", "RESET", "Eyes", "Frame"]
