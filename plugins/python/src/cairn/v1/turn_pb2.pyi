from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Effect(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    EFFECT_UNSPECIFIED: _ClassVar[Effect]
    EFFECT_NONE: _ClassVar[Effect]
    EFFECT_CHANGED: _ClassVar[Effect]
    EFFECT_MOVED: _ClassVar[Effect]
    EFFECT_SHOWN: _ClassVar[Effect]

class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OUTCOME_UNSPECIFIED: _ClassVar[Outcome]
    OUTCOME_DIED: _ClassVar[Outcome]
    OUTCOME_STUCK: _ClassVar[Outcome]
    OUTCOME_LOST: _ClassVar[Outcome]
    OUTCOME_DONE: _ClassVar[Outcome]
    OUTCOME_LIMIT: _ClassVar[Outcome]
    OUTCOME_STOPPED: _ClassVar[Outcome]
    OUTCOME_FAULT: _ClassVar[Outcome]
    OUTCOME_INTERRUPTED: _ClassVar[Outcome]
    OUTCOME_RESTARTED: _ClassVar[Outcome]

class Feature(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FEATURE_UNSPECIFIED: _ClassVar[Feature]
    FEATURE_MARK: _ClassVar[Feature]
    FEATURE_REST: _ClassVar[Feature]
    FEATURE_PASSAGE: _ClassVar[Feature]
    FEATURE_ENEMY: _ClassVar[Feature]

class Terrain(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TERRAIN_UNSPECIFIED: _ClassVar[Terrain]
    TERRAIN_CLEAR: _ClassVar[Terrain]
    TERRAIN_WALKED: _ClassVar[Terrain]
    TERRAIN_WALL: _ClassVar[Terrain]
    TERRAIN_DROP: _ClassVar[Terrain]

class Actor(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ACTOR_UNSPECIFIED: _ClassVar[Actor]
    ACTOR_PLAYER: _ClassVar[Actor]
    ACTOR_DOMAIN: _ClassVar[Actor]
    ACTOR_ROOT: _ClassVar[Actor]
EFFECT_UNSPECIFIED: Effect
EFFECT_NONE: Effect
EFFECT_CHANGED: Effect
EFFECT_MOVED: Effect
EFFECT_SHOWN: Effect
OUTCOME_UNSPECIFIED: Outcome
OUTCOME_DIED: Outcome
OUTCOME_STUCK: Outcome
OUTCOME_LOST: Outcome
OUTCOME_DONE: Outcome
OUTCOME_LIMIT: Outcome
OUTCOME_STOPPED: Outcome
OUTCOME_FAULT: Outcome
OUTCOME_INTERRUPTED: Outcome
OUTCOME_RESTARTED: Outcome
FEATURE_UNSPECIFIED: Feature
FEATURE_MARK: Feature
FEATURE_REST: Feature
FEATURE_PASSAGE: Feature
FEATURE_ENEMY: Feature
TERRAIN_UNSPECIFIED: Terrain
TERRAIN_CLEAR: Terrain
TERRAIN_WALKED: Terrain
TERRAIN_WALL: Terrain
TERRAIN_DROP: Terrain
ACTOR_UNSPECIFIED: Actor
ACTOR_PLAYER: Actor
ACTOR_DOMAIN: Actor
ACTOR_ROOT: Actor

class Action(_message.Message):
    __slots__ = ("name", "arguments")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
    name: str
    arguments: str
    def __init__(self, name: _Optional[str] = ..., arguments: _Optional[str] = ...) -> None: ...

class Way(_message.Message):
    __slots__ = ("action", "bearing", "reverse")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    BEARING_FIELD_NUMBER: _ClassVar[int]
    REVERSE_FIELD_NUMBER: _ClassVar[int]
    action: Action
    bearing: str
    reverse: Action
    def __init__(self, action: _Optional[_Union[Action, _Mapping]] = ..., bearing: _Optional[str] = ..., reverse: _Optional[_Union[Action, _Mapping]] = ...) -> None: ...

class Offer(_message.Message):
    __slots__ = ("action", "rank", "way", "anywhere", "motion", "kind", "restarts", "urgent", "things")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    WAY_FIELD_NUMBER: _ClassVar[int]
    ANYWHERE_FIELD_NUMBER: _ClassVar[int]
    MOTION_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    RESTARTS_FIELD_NUMBER: _ClassVar[int]
    URGENT_FIELD_NUMBER: _ClassVar[int]
    THINGS_FIELD_NUMBER: _ClassVar[int]
    action: Action
    rank: float
    way: Way
    anywhere: bool
    motion: Motion
    kind: str
    restarts: bool
    urgent: bool
    things: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, action: _Optional[_Union[Action, _Mapping]] = ..., rank: _Optional[float] = ..., way: _Optional[_Union[Way, _Mapping]] = ..., anywhere: _Optional[bool] = ..., motion: _Optional[_Union[Motion, _Mapping]] = ..., kind: _Optional[str] = ..., restarts: _Optional[bool] = ..., urgent: _Optional[bool] = ..., things: _Optional[_Iterable[str]] = ...) -> None: ...

class Scene(_message.Message):
    __slots__ = ("title", "description", "dark", "key", "level")
    TITLE_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    DARK_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    title: str
    description: str
    dark: bool
    key: str
    level: int
    def __init__(self, title: _Optional[str] = ..., description: _Optional[str] = ..., dark: _Optional[bool] = ..., key: _Optional[str] = ..., level: _Optional[int] = ...) -> None: ...

class Image(_message.Message):
    __slots__ = ("media_type", "data")
    MEDIA_TYPE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    media_type: str
    data: bytes
    def __init__(self, media_type: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class Pose(_message.Message):
    __slots__ = ("x", "y", "heading")
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    HEADING_FIELD_NUMBER: _ClassVar[int]
    x: float
    y: float
    heading: float
    def __init__(self, x: _Optional[float] = ..., y: _Optional[float] = ..., heading: _Optional[float] = ...) -> None: ...

class Motion(_message.Message):
    __slots__ = ("ahead", "right", "turn")
    AHEAD_FIELD_NUMBER: _ClassVar[int]
    RIGHT_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    ahead: float
    right: float
    turn: float
    def __init__(self, ahead: _Optional[float] = ..., right: _Optional[float] = ..., turn: _Optional[float] = ...) -> None: ...

class Landmark(_message.Message):
    __slots__ = ("name", "feature", "bearing", "distance", "threatening")
    NAME_FIELD_NUMBER: _ClassVar[int]
    FEATURE_FIELD_NUMBER: _ClassVar[int]
    BEARING_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    THREATENING_FIELD_NUMBER: _ClassVar[int]
    name: str
    feature: Feature
    bearing: float
    distance: float
    threatening: bool
    def __init__(self, name: _Optional[str] = ..., feature: _Optional[_Union[Feature, str]] = ..., bearing: _Optional[float] = ..., distance: _Optional[float] = ..., threatening: _Optional[bool] = ...) -> None: ...

class Sightline(_message.Message):
    __slots__ = ("bearing", "clear", "end")
    BEARING_FIELD_NUMBER: _ClassVar[int]
    CLEAR_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    bearing: float
    clear: float
    end: Terrain
    def __init__(self, bearing: _Optional[float] = ..., clear: _Optional[float] = ..., end: _Optional[_Union[Terrain, str]] = ...) -> None: ...

class Field(_message.Message):
    __slots__ = ("meant", "shown", "hindered", "landmarks", "sightlines", "fell", "hit", "rested")
    MEANT_FIELD_NUMBER: _ClassVar[int]
    SHOWN_FIELD_NUMBER: _ClassVar[int]
    HINDERED_FIELD_NUMBER: _ClassVar[int]
    LANDMARKS_FIELD_NUMBER: _ClassVar[int]
    SIGHTLINES_FIELD_NUMBER: _ClassVar[int]
    FELL_FIELD_NUMBER: _ClassVar[int]
    HIT_FIELD_NUMBER: _ClassVar[int]
    RESTED_FIELD_NUMBER: _ClassVar[int]
    meant: Motion
    shown: Motion
    hindered: bool
    landmarks: _containers.RepeatedCompositeFieldContainer[Landmark]
    sightlines: _containers.RepeatedCompositeFieldContainer[Sightline]
    fell: bool
    hit: bool
    rested: bool
    def __init__(self, meant: _Optional[_Union[Motion, _Mapping]] = ..., shown: _Optional[_Union[Motion, _Mapping]] = ..., hindered: _Optional[bool] = ..., landmarks: _Optional[_Iterable[_Union[Landmark, _Mapping]]] = ..., sightlines: _Optional[_Iterable[_Union[Sightline, _Mapping]]] = ..., fell: _Optional[bool] = ..., hit: _Optional[bool] = ..., rested: _Optional[bool] = ...) -> None: ...

class Grid(_message.Message):
    __slots__ = ("width", "height", "cells", "palette")
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    CELLS_FIELD_NUMBER: _ClassVar[int]
    PALETTE_FIELD_NUMBER: _ClassVar[int]
    width: int
    height: int
    cells: bytes
    palette: bytes
    def __init__(self, width: _Optional[int] = ..., height: _Optional[int] = ..., cells: _Optional[bytes] = ..., palette: _Optional[bytes] = ...) -> None: ...

class Box(_message.Message):
    __slots__ = ("x", "y", "width", "height")
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    x: int
    y: int
    width: int
    height: int
    def __init__(self, x: _Optional[int] = ..., y: _Optional[int] = ..., width: _Optional[int] = ..., height: _Optional[int] = ...) -> None: ...

class Figure(_message.Message):
    __slots__ = ("color", "box", "size")
    COLOR_FIELD_NUMBER: _ClassVar[int]
    BOX_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    color: int
    box: Box
    size: int
    def __init__(self, color: _Optional[int] = ..., box: _Optional[_Union[Box, _Mapping]] = ..., size: _Optional[int] = ...) -> None: ...

class Board(_message.Message):
    __slots__ = ("grids", "figures", "counters", "player", "fresh", "lost", "kind", "change")
    GRIDS_FIELD_NUMBER: _ClassVar[int]
    FIGURES_FIELD_NUMBER: _ClassVar[int]
    COUNTERS_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    FRESH_FIELD_NUMBER: _ClassVar[int]
    LOST_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    grids: _containers.RepeatedCompositeFieldContainer[Grid]
    figures: _containers.RepeatedCompositeFieldContainer[Figure]
    counters: _containers.RepeatedCompositeFieldContainer[Box]
    player: Box
    fresh: bool
    lost: bool
    kind: str
    change: str
    def __init__(self, grids: _Optional[_Iterable[_Union[Grid, _Mapping]]] = ..., figures: _Optional[_Iterable[_Union[Figure, _Mapping]]] = ..., counters: _Optional[_Iterable[_Union[Box, _Mapping]]] = ..., player: _Optional[_Union[Box, _Mapping]] = ..., fresh: _Optional[bool] = ..., lost: _Optional[bool] = ..., kind: _Optional[str] = ..., change: _Optional[str] = ...) -> None: ...

class Glimpse(_message.Message):
    __slots__ = ("observation", "elapsed_ms", "turn")
    OBSERVATION_FIELD_NUMBER: _ClassVar[int]
    ELAPSED_MS_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    observation: Observation
    elapsed_ms: int
    turn: int
    def __init__(self, observation: _Optional[_Union[Observation, _Mapping]] = ..., elapsed_ms: _Optional[int] = ..., turn: _Optional[int] = ...) -> None: ...

class Observation(_message.Message):
    __slots__ = ("text", "images", "scene", "carried", "score", "effect", "way", "links", "offers", "outcome", "reason", "field", "reward", "board", "insists", "carried_unsure", "score_unsure")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    IMAGES_FIELD_NUMBER: _ClassVar[int]
    SCENE_FIELD_NUMBER: _ClassVar[int]
    CARRIED_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    EFFECT_FIELD_NUMBER: _ClassVar[int]
    WAY_FIELD_NUMBER: _ClassVar[int]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    OFFERS_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    REWARD_FIELD_NUMBER: _ClassVar[int]
    BOARD_FIELD_NUMBER: _ClassVar[int]
    INSISTS_FIELD_NUMBER: _ClassVar[int]
    CARRIED_UNSURE_FIELD_NUMBER: _ClassVar[int]
    SCORE_UNSURE_FIELD_NUMBER: _ClassVar[int]
    text: str
    images: _containers.RepeatedCompositeFieldContainer[Image]
    scene: Scene
    carried: _containers.RepeatedScalarFieldContainer[str]
    score: int
    effect: Effect
    way: Way
    links: _containers.RepeatedCompositeFieldContainer[Way]
    offers: _containers.RepeatedCompositeFieldContainer[Offer]
    outcome: Outcome
    reason: str
    field: Field
    reward: float
    board: Board
    insists: bool
    carried_unsure: bool
    score_unsure: bool
    def __init__(self, text: _Optional[str] = ..., images: _Optional[_Iterable[_Union[Image, _Mapping]]] = ..., scene: _Optional[_Union[Scene, _Mapping]] = ..., carried: _Optional[_Iterable[str]] = ..., score: _Optional[int] = ..., effect: _Optional[_Union[Effect, str]] = ..., way: _Optional[_Union[Way, _Mapping]] = ..., links: _Optional[_Iterable[_Union[Way, _Mapping]]] = ..., offers: _Optional[_Iterable[_Union[Offer, _Mapping]]] = ..., outcome: _Optional[_Union[Outcome, str]] = ..., reason: _Optional[str] = ..., field: _Optional[_Union[Field, _Mapping]] = ..., reward: _Optional[float] = ..., board: _Optional[_Union[Board, _Mapping]] = ..., insists: _Optional[bool] = ..., carried_unsure: _Optional[bool] = ..., score_unsure: _Optional[bool] = ...) -> None: ...

class Unseen(_message.Message):
    __slots__ = ("room", "reachable_rooms", "pose", "official_score", "first_play_score")
    ROOM_FIELD_NUMBER: _ClassVar[int]
    REACHABLE_ROOMS_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    OFFICIAL_SCORE_FIELD_NUMBER: _ClassVar[int]
    FIRST_PLAY_SCORE_FIELD_NUMBER: _ClassVar[int]
    room: str
    reachable_rooms: int
    pose: Pose
    official_score: float
    first_play_score: float
    def __init__(self, room: _Optional[str] = ..., reachable_rooms: _Optional[int] = ..., pose: _Optional[_Union[Pose, _Mapping]] = ..., official_score: _Optional[float] = ..., first_play_score: _Optional[float] = ...) -> None: ...

class Turn(_message.Message):
    __slots__ = ("number", "actor", "action", "observation", "place", "elapsed_ms", "coaching", "pose", "chooser", "reasons")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    OBSERVATION_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    ELAPSED_MS_FIELD_NUMBER: _ClassVar[int]
    COACHING_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    CHOOSER_FIELD_NUMBER: _ClassVar[int]
    REASONS_FIELD_NUMBER: _ClassVar[int]
    number: int
    actor: Actor
    action: Action
    observation: Observation
    place: str
    elapsed_ms: int
    coaching: _containers.RepeatedScalarFieldContainer[str]
    pose: Pose
    chooser: str
    reasons: str
    def __init__(self, number: _Optional[int] = ..., actor: _Optional[_Union[Actor, str]] = ..., action: _Optional[_Union[Action, _Mapping]] = ..., observation: _Optional[_Union[Observation, _Mapping]] = ..., place: _Optional[str] = ..., elapsed_ms: _Optional[int] = ..., coaching: _Optional[_Iterable[str]] = ..., pose: _Optional[_Union[Pose, _Mapping]] = ..., chooser: _Optional[str] = ..., reasons: _Optional[str] = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ("action", "title", "score", "effects", "sparing")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    EFFECTS_FIELD_NUMBER: _ClassVar[int]
    SPARING_FIELD_NUMBER: _ClassVar[int]
    action: Action
    title: str
    score: int
    effects: _containers.RepeatedScalarFieldContainer[Effect]
    sparing: bool
    def __init__(self, action: _Optional[_Union[Action, _Mapping]] = ..., title: _Optional[str] = ..., score: _Optional[int] = ..., effects: _Optional[_Iterable[_Union[Effect, str]]] = ..., sparing: _Optional[bool] = ...) -> None: ...
