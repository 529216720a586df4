from cairn.v1 import goal_pb2 as _goal_pb2
from cairn.v1 import model_pb2 as _model_pb2
from cairn.v1 import state_pb2 as _state_pb2
from cairn.v1 import turn_pb2 as _turn_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Note(_message.Message):
    __slots__ = ("turn", "elapsed_ms", "kind", "text", "image")
    TURN_FIELD_NUMBER: _ClassVar[int]
    ELAPSED_MS_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    IMAGE_FIELD_NUMBER: _ClassVar[int]
    turn: int
    elapsed_ms: int
    kind: str
    text: str
    image: _turn_pb2.Image
    def __init__(self, turn: _Optional[int] = ..., elapsed_ms: _Optional[int] = ..., kind: _Optional[str] = ..., text: _Optional[str] = ..., image: _Optional[_Union[_turn_pb2.Image, _Mapping]] = ...) -> None: ...

class Assessment(_message.Message):
    __slots__ = ("text", "reach", "beyond_previous", "beyond_record", "places", "new_places", "died_here_before")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    REACH_FIELD_NUMBER: _ClassVar[int]
    BEYOND_PREVIOUS_FIELD_NUMBER: _ClassVar[int]
    BEYOND_RECORD_FIELD_NUMBER: _ClassVar[int]
    PLACES_FIELD_NUMBER: _ClassVar[int]
    NEW_PLACES_FIELD_NUMBER: _ClassVar[int]
    DIED_HERE_BEFORE_FIELD_NUMBER: _ClassVar[int]
    text: str
    reach: int
    beyond_previous: int
    beyond_record: int
    places: int
    new_places: int
    died_here_before: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, text: _Optional[str] = ..., reach: _Optional[int] = ..., beyond_previous: _Optional[int] = ..., beyond_record: _Optional[int] = ..., places: _Optional[int] = ..., new_places: _Optional[int] = ..., died_here_before: _Optional[_Iterable[int]] = ...) -> None: ...

class Run(_message.Message):
    __slots__ = ("number", "carried_on", "turns", "outcome", "reason", "score", "partial")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    CARRIED_ON_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    PARTIAL_FIELD_NUMBER: _ClassVar[int]
    number: int
    carried_on: bool
    turns: _containers.RepeatedCompositeFieldContainer[_turn_pb2.Turn]
    outcome: _turn_pb2.Outcome
    reason: str
    score: int
    partial: bool
    def __init__(self, number: _Optional[int] = ..., carried_on: _Optional[bool] = ..., turns: _Optional[_Iterable[_Union[_turn_pb2.Turn, _Mapping]]] = ..., outcome: _Optional[_Union[_turn_pb2.Outcome, str]] = ..., reason: _Optional[str] = ..., score: _Optional[int] = ..., partial: _Optional[bool] = ...) -> None: ...

class HelpRequest(_message.Message):
    __slots__ = ("slot", "run", "best", "notes", "missing", "has_model", "prompt", "answer", "news", "review", "context_tokens", "about", "rules")
    SLOT_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    BEST_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    HAS_MODEL_FIELD_NUMBER: _ClassVar[int]
    PROMPT_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    NEWS_FIELD_NUMBER: _ClassVar[int]
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    ABOUT_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    slot: str
    run: Run
    best: Run
    notes: _containers.RepeatedCompositeFieldContainer[Note]
    missing: _containers.RepeatedScalarFieldContainer[str]
    has_model: bool
    prompt: str
    answer: _model_pb2.Answer
    news: _containers.RepeatedCompositeFieldContainer[_state_pb2.Edit]
    review: Review
    context_tokens: int
    about: str
    rules: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, slot: _Optional[str] = ..., run: _Optional[_Union[Run, _Mapping]] = ..., best: _Optional[_Union[Run, _Mapping]] = ..., notes: _Optional[_Iterable[_Union[Note, _Mapping]]] = ..., missing: _Optional[_Iterable[str]] = ..., has_model: _Optional[bool] = ..., prompt: _Optional[str] = ..., answer: _Optional[_Union[_model_pb2.Answer, _Mapping]] = ..., news: _Optional[_Iterable[_Union[_state_pb2.Edit, _Mapping]]] = ..., review: _Optional[_Union[Review, _Mapping]] = ..., context_tokens: _Optional[int] = ..., about: _Optional[str] = ..., rules: _Optional[_Iterable[str]] = ...) -> None: ...

class Review(_message.Message):
    __slots__ = ("goal", "work", "findings", "pass_mark", "parts", "facts", "unmet", "guidance", "time_left", "draft")
    GOAL_FIELD_NUMBER: _ClassVar[int]
    WORK_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    PASS_MARK_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    UNMET_FIELD_NUMBER: _ClassVar[int]
    GUIDANCE_FIELD_NUMBER: _ClassVar[int]
    TIME_LEFT_FIELD_NUMBER: _ClassVar[int]
    DRAFT_FIELD_NUMBER: _ClassVar[int]
    goal: _goal_pb2.Goal
    work: _goal_pb2.Work
    findings: _containers.RepeatedCompositeFieldContainer[_goal_pb2.Finding]
    pass_mark: int
    parts: _containers.RepeatedCompositeFieldContainer[_goal_pb2.Progress]
    facts: str
    unmet: _containers.RepeatedScalarFieldContainer[str]
    guidance: _containers.RepeatedScalarFieldContainer[str]
    time_left: bool
    draft: bool
    def __init__(self, goal: _Optional[_Union[_goal_pb2.Goal, _Mapping]] = ..., work: _Optional[_Union[_goal_pb2.Work, _Mapping]] = ..., findings: _Optional[_Iterable[_Union[_goal_pb2.Finding, _Mapping]]] = ..., pass_mark: _Optional[int] = ..., parts: _Optional[_Iterable[_Union[_goal_pb2.Progress, _Mapping]]] = ..., facts: _Optional[str] = ..., unmet: _Optional[_Iterable[str]] = ..., guidance: _Optional[_Iterable[str]] = ..., time_left: _Optional[bool] = ..., draft: _Optional[bool] = ...) -> None: ...

class HelpResponse(_message.Message):
    __slots__ = ("question", "edits", "notes", "assessment", "summary", "verdict", "goals", "briefing", "edits_stand")
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    EDITS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    ASSESSMENT_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    GOALS_FIELD_NUMBER: _ClassVar[int]
    BRIEFING_FIELD_NUMBER: _ClassVar[int]
    EDITS_STAND_FIELD_NUMBER: _ClassVar[int]
    question: _model_pb2.Question
    edits: _containers.RepeatedCompositeFieldContainer[_state_pb2.Edit]
    notes: _containers.RepeatedCompositeFieldContainer[Note]
    assessment: Assessment
    summary: str
    verdict: _goal_pb2.Verdict
    goals: _containers.RepeatedCompositeFieldContainer[_goal_pb2.Goal]
    briefing: str
    edits_stand: bool
    def __init__(self, question: _Optional[_Union[_model_pb2.Question, _Mapping]] = ..., edits: _Optional[_Iterable[_Union[_state_pb2.Edit, _Mapping]]] = ..., notes: _Optional[_Iterable[_Union[Note, _Mapping]]] = ..., assessment: _Optional[_Union[Assessment, _Mapping]] = ..., summary: _Optional[str] = ..., verdict: _Optional[_Union[_goal_pb2.Verdict, _Mapping]] = ..., goals: _Optional[_Iterable[_Union[_goal_pb2.Goal, _Mapping]]] = ..., briefing: _Optional[str] = ..., edits_stand: _Optional[bool] = ...) -> None: ...

class ObserveRequest(_message.Message):
    __slots__ = ("run", "carried_on", "turns", "news", "glimpses")
    RUN_FIELD_NUMBER: _ClassVar[int]
    CARRIED_ON_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    NEWS_FIELD_NUMBER: _ClassVar[int]
    GLIMPSES_FIELD_NUMBER: _ClassVar[int]
    run: int
    carried_on: bool
    turns: _containers.RepeatedCompositeFieldContainer[_turn_pb2.Turn]
    news: _containers.RepeatedCompositeFieldContainer[_state_pb2.Edit]
    glimpses: _containers.RepeatedCompositeFieldContainer[_turn_pb2.Glimpse]
    def __init__(self, run: _Optional[int] = ..., carried_on: _Optional[bool] = ..., turns: _Optional[_Iterable[_Union[_turn_pb2.Turn, _Mapping]]] = ..., news: _Optional[_Iterable[_Union[_state_pb2.Edit, _Mapping]]] = ..., glimpses: _Optional[_Iterable[_Union[_turn_pb2.Glimpse, _Mapping]]] = ...) -> None: ...

class ObserveResponse(_message.Message):
    __slots__ = ("places", "edits", "notes", "poses", "settled")
    PLACES_FIELD_NUMBER: _ClassVar[int]
    EDITS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    POSES_FIELD_NUMBER: _ClassVar[int]
    SETTLED_FIELD_NUMBER: _ClassVar[int]
    places: _containers.RepeatedScalarFieldContainer[str]
    edits: _containers.RepeatedCompositeFieldContainer[_state_pb2.Edit]
    notes: _containers.RepeatedCompositeFieldContainer[Note]
    poses: _containers.RepeatedCompositeFieldContainer[_turn_pb2.Pose]
    settled: bool
    def __init__(self, places: _Optional[_Iterable[str]] = ..., edits: _Optional[_Iterable[_Union[_state_pb2.Edit, _Mapping]]] = ..., notes: _Optional[_Iterable[_Union[Note, _Mapping]]] = ..., poses: _Optional[_Iterable[_Union[_turn_pb2.Pose, _Mapping]]] = ..., settled: _Optional[bool] = ...) -> None: ...
