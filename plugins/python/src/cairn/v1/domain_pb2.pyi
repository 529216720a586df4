from cairn.v1 import goal_pb2 as _goal_pb2
from cairn.v1 import plugin_pb2 as _plugin_pb2
from cairn.v1 import state_pb2 as _state_pb2
from cairn.v1 import turn_pb2 as _turn_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class StartRequest(_message.Message):
    __slots__ = ("run", "seed", "carry_on", "most_turns", "attempt", "sparing")
    RUN_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    CARRY_ON_FIELD_NUMBER: _ClassVar[int]
    MOST_TURNS_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    SPARING_FIELD_NUMBER: _ClassVar[int]
    run: int
    seed: int
    carry_on: bool
    most_turns: int
    attempt: _goal_pb2.Attempt
    sparing: bool
    def __init__(self, run: _Optional[int] = ..., seed: _Optional[int] = ..., carry_on: _Optional[bool] = ..., most_turns: _Optional[int] = ..., attempt: _Optional[_Union[_goal_pb2.Attempt, _Mapping]] = ..., sparing: _Optional[bool] = ...) -> None: ...

class Played(_message.Message):
    __slots__ = ("turn", "unseen")
    TURN_FIELD_NUMBER: _ClassVar[int]
    UNSEEN_FIELD_NUMBER: _ClassVar[int]
    turn: _turn_pb2.Turn
    unseen: _turn_pb2.Unseen
    def __init__(self, turn: _Optional[_Union[_turn_pb2.Turn, _Mapping]] = ..., unseen: _Optional[_Union[_turn_pb2.Unseen, _Mapping]] = ...) -> None: ...

class StartResponse(_message.Message):
    __slots__ = ("played", "carried_on", "edits", "facts", "workspace")
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    CARRIED_ON_FIELD_NUMBER: _ClassVar[int]
    EDITS_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_FIELD_NUMBER: _ClassVar[int]
    played: _containers.RepeatedCompositeFieldContainer[Played]
    carried_on: bool
    edits: _containers.RepeatedCompositeFieldContainer[_state_pb2.Edit]
    facts: str
    workspace: _goal_pb2.Workspace
    def __init__(self, played: _Optional[_Iterable[_Union[Played, _Mapping]]] = ..., carried_on: _Optional[bool] = ..., edits: _Optional[_Iterable[_Union[_state_pb2.Edit, _Mapping]]] = ..., facts: _Optional[str] = ..., workspace: _Optional[_Union[_goal_pb2.Workspace, _Mapping]] = ...) -> None: ...

class ActRequest(_message.Message):
    __slots__ = ("turn", "steps", "most_turns")
    TURN_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    MOST_TURNS_FIELD_NUMBER: _ClassVar[int]
    turn: int
    steps: _containers.RepeatedCompositeFieldContainer[_turn_pb2.Step]
    most_turns: int
    def __init__(self, turn: _Optional[int] = ..., steps: _Optional[_Iterable[_Union[_turn_pb2.Step, _Mapping]]] = ..., most_turns: _Optional[int] = ...) -> None: ...

class ActResponse(_message.Message):
    __slots__ = ("played", "edits")
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    EDITS_FIELD_NUMBER: _ClassVar[int]
    played: _containers.RepeatedCompositeFieldContainer[Played]
    edits: _containers.RepeatedCompositeFieldContainer[_state_pb2.Edit]
    def __init__(self, played: _Optional[_Iterable[_Union[Played, _Mapping]]] = ..., edits: _Optional[_Iterable[_Union[_state_pb2.Edit, _Mapping]]] = ...) -> None: ...

class FinishRequest(_message.Message):
    __slots__ = ("outcome",)
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    outcome: _turn_pb2.Outcome
    def __init__(self, outcome: _Optional[_Union[_turn_pb2.Outcome, str]] = ...) -> None: ...

class FinishResponse(_message.Message):
    __slots__ = ("edits",)
    EDITS_FIELD_NUMBER: _ClassVar[int]
    edits: _containers.RepeatedCompositeFieldContainer[_state_pb2.Edit]
    def __init__(self, edits: _Optional[_Iterable[_Union[_state_pb2.Edit, _Mapping]]] = ...) -> None: ...

class WatchRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class WatchResponse(_message.Message):
    __slots__ = ("glimpses",)
    GLIMPSES_FIELD_NUMBER: _ClassVar[int]
    glimpses: _containers.RepeatedCompositeFieldContainer[_turn_pb2.Glimpse]
    def __init__(self, glimpses: _Optional[_Iterable[_Union[_turn_pb2.Glimpse, _Mapping]]] = ...) -> None: ...

class GoalsRequest(_message.Message):
    __slots__ = ("landed",)
    LANDED_FIELD_NUMBER: _ClassVar[int]
    landed: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, landed: _Optional[_Iterable[str]] = ...) -> None: ...

class GoalsResponse(_message.Message):
    __slots__ = ("whole", "parts", "concerns", "facts", "bad_setting", "lost", "concludes", "branch", "outline")
    class LostEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    WHOLE_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    CONCERNS_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    BAD_SETTING_FIELD_NUMBER: _ClassVar[int]
    LOST_FIELD_NUMBER: _ClassVar[int]
    CONCLUDES_FIELD_NUMBER: _ClassVar[int]
    BRANCH_FIELD_NUMBER: _ClassVar[int]
    OUTLINE_FIELD_NUMBER: _ClassVar[int]
    whole: _goal_pb2.Goal
    parts: _containers.RepeatedCompositeFieldContainer[_goal_pb2.Goal]
    concerns: _containers.RepeatedScalarFieldContainer[str]
    facts: str
    bad_setting: _plugin_pb2.BadSetting
    lost: _containers.ScalarMap[str, str]
    concludes: bool
    branch: Branch
    outline: Outline
    def __init__(self, whole: _Optional[_Union[_goal_pb2.Goal, _Mapping]] = ..., parts: _Optional[_Iterable[_Union[_goal_pb2.Goal, _Mapping]]] = ..., concerns: _Optional[_Iterable[str]] = ..., facts: _Optional[str] = ..., bad_setting: _Optional[_Union[_plugin_pb2.BadSetting, _Mapping]] = ..., lost: _Optional[_Mapping[str, str]] = ..., concludes: _Optional[bool] = ..., branch: _Optional[_Union[Branch, _Mapping]] = ..., outline: _Optional[_Union[Outline, _Mapping]] = ...) -> None: ...

class Outline(_message.Message):
    __slots__ = ("regions",)
    REGIONS_FIELD_NUMBER: _ClassVar[int]
    regions: _containers.RepeatedCompositeFieldContainer[Region]
    def __init__(self, regions: _Optional[_Iterable[_Union[Region, _Mapping]]] = ...) -> None: ...

class Region(_message.Message):
    __slots__ = ("title", "description", "files", "ways")
    TITLE_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    WAYS_FIELD_NUMBER: _ClassVar[int]
    title: str
    description: str
    files: _containers.RepeatedScalarFieldContainer[str]
    ways: _containers.RepeatedCompositeFieldContainer[_state_pb2.Edge]
    def __init__(self, title: _Optional[str] = ..., description: _Optional[str] = ..., files: _Optional[_Iterable[str]] = ..., ways: _Optional[_Iterable[_Union[_state_pb2.Edge, _Mapping]]] = ...) -> None: ...

class Branch(_message.Message):
    __slots__ = ("folder", "name", "base")
    FOLDER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    BASE_FIELD_NUMBER: _ClassVar[int]
    folder: str
    name: str
    base: str
    def __init__(self, folder: _Optional[str] = ..., name: _Optional[str] = ..., base: _Optional[str] = ...) -> None: ...

class CheckRequest(_message.Message):
    __slots__ = ("goal", "landed", "only_work", "parts")
    GOAL_FIELD_NUMBER: _ClassVar[int]
    LANDED_FIELD_NUMBER: _ClassVar[int]
    ONLY_WORK_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    goal: _goal_pb2.Goal
    landed: bool
    only_work: bool
    parts: _containers.RepeatedCompositeFieldContainer[_goal_pb2.Goal]
    def __init__(self, goal: _Optional[_Union[_goal_pb2.Goal, _Mapping]] = ..., landed: _Optional[bool] = ..., only_work: _Optional[bool] = ..., parts: _Optional[_Iterable[_Union[_goal_pb2.Goal, _Mapping]]] = ...) -> None: ...

class CheckResponse(_message.Message):
    __slots__ = ("findings", "work")
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    WORK_FIELD_NUMBER: _ClassVar[int]
    findings: _containers.RepeatedCompositeFieldContainer[_goal_pb2.Finding]
    work: _goal_pb2.Work
    def __init__(self, findings: _Optional[_Iterable[_Union[_goal_pb2.Finding, _Mapping]]] = ..., work: _Optional[_Union[_goal_pb2.Work, _Mapping]] = ...) -> None: ...

class SettleRequest(_message.Message):
    __slots__ = ("run", "attempt", "land", "account", "accepted", "withhold")
    RUN_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    LAND_FIELD_NUMBER: _ClassVar[int]
    ACCOUNT_FIELD_NUMBER: _ClassVar[int]
    ACCEPTED_FIELD_NUMBER: _ClassVar[int]
    WITHHOLD_FIELD_NUMBER: _ClassVar[int]
    run: int
    attempt: _goal_pb2.Attempt
    land: bool
    account: str
    accepted: bool
    withhold: bool
    def __init__(self, run: _Optional[int] = ..., attempt: _Optional[_Union[_goal_pb2.Attempt, _Mapping]] = ..., land: _Optional[bool] = ..., account: _Optional[str] = ..., accepted: _Optional[bool] = ..., withhold: _Optional[bool] = ...) -> None: ...

class SettleResponse(_message.Message):
    __slots__ = ("landed", "reason", "where")
    LANDED_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    WHERE_FIELD_NUMBER: _ClassVar[int]
    landed: bool
    reason: str
    where: str
    def __init__(self, landed: _Optional[bool] = ..., reason: _Optional[str] = ..., where: _Optional[str] = ...) -> None: ...

class ConcludeRequest(_message.Message):
    __slots__ = ("parts", "withhold")
    PARTS_FIELD_NUMBER: _ClassVar[int]
    WITHHOLD_FIELD_NUMBER: _ClassVar[int]
    parts: _containers.RepeatedCompositeFieldContainer[_goal_pb2.Progress]
    withhold: bool
    def __init__(self, parts: _Optional[_Iterable[_Union[_goal_pb2.Progress, _Mapping]]] = ..., withhold: _Optional[bool] = ...) -> None: ...

class ConcludeResponse(_message.Message):
    __slots__ = ("notes", "outline")
    NOTES_FIELD_NUMBER: _ClassVar[int]
    OUTLINE_FIELD_NUMBER: _ClassVar[int]
    notes: _containers.RepeatedScalarFieldContainer[str]
    outline: Outline
    def __init__(self, notes: _Optional[_Iterable[str]] = ..., outline: _Optional[_Union[Outline, _Mapping]] = ...) -> None: ...
