from cairn.v1 import state_pb2 as _state_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    KIND_UNSPECIFIED: _ClassVar[Kind]
    KIND_DOMAIN: _ClassVar[Kind]
    KIND_PLAYER: _ClassVar[Kind]
    KIND_HELPER: _ClassVar[Kind]

class Metering(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    METERING_UNSPECIFIED: _ClassVar[Metering]
    METERING_NONE: _ClassVar[Metering]
    METERING_TOKENS: _ClassVar[Metering]
    METERING_COST: _ClassVar[Metering]
KIND_UNSPECIFIED: Kind
KIND_DOMAIN: Kind
KIND_PLAYER: Kind
KIND_HELPER: Kind
METERING_UNSPECIFIED: Metering
METERING_NONE: Metering
METERING_TOKENS: Metering
METERING_COST: Metering

class CallRequest(_message.Message):
    __slots__ = ("method", "request", "timeout_ms", "offers")
    METHOD_FIELD_NUMBER: _ClassVar[int]
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    OFFERS_FIELD_NUMBER: _ClassVar[int]
    method: str
    request: bytes
    timeout_ms: int
    offers: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, method: _Optional[str] = ..., request: _Optional[bytes] = ..., timeout_ms: _Optional[int] = ..., offers: _Optional[_Iterable[int]] = ...) -> None: ...

class CallResponse(_message.Message):
    __slots__ = ("response", "code", "error", "offers")
    RESPONSE_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    OFFERS_FIELD_NUMBER: _ClassVar[int]
    response: bytes
    code: int
    error: str
    offers: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, response: _Optional[bytes] = ..., code: _Optional[int] = ..., error: _Optional[str] = ..., offers: _Optional[_Iterable[int]] = ...) -> None: ...

class Settings(_message.Message):
    __slots__ = ("json", "folders")
    class FoldersEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    JSON_FIELD_NUMBER: _ClassVar[int]
    FOLDERS_FIELD_NUMBER: _ClassVar[int]
    json: str
    folders: _containers.ScalarMap[str, str]
    def __init__(self, json: _Optional[str] = ..., folders: _Optional[_Mapping[str, str]] = ...) -> None: ...

class DescribeRequest(_message.Message):
    __slots__ = ("settings", "name", "folder", "diagnose")
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    FOLDER_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSE_FIELD_NUMBER: _ClassVar[int]
    settings: Settings
    name: str
    folder: str
    diagnose: bool
    def __init__(self, settings: _Optional[_Union[Settings, _Mapping]] = ..., name: _Optional[str] = ..., folder: _Optional[str] = ..., diagnose: _Optional[bool] = ...) -> None: ...

class DescribeResponse(_message.Message):
    __slots__ = ("kind", "loads", "observes", "finishes", "ground", "bad_setting", "watches", "settles", "needs", "metering", "uses_toolbox", "consultancy", "streams", "skips_briefing_text", "recalls_offers")
    KIND_FIELD_NUMBER: _ClassVar[int]
    LOADS_FIELD_NUMBER: _ClassVar[int]
    OBSERVES_FIELD_NUMBER: _ClassVar[int]
    FINISHES_FIELD_NUMBER: _ClassVar[int]
    GROUND_FIELD_NUMBER: _ClassVar[int]
    BAD_SETTING_FIELD_NUMBER: _ClassVar[int]
    WATCHES_FIELD_NUMBER: _ClassVar[int]
    SETTLES_FIELD_NUMBER: _ClassVar[int]
    NEEDS_FIELD_NUMBER: _ClassVar[int]
    METERING_FIELD_NUMBER: _ClassVar[int]
    USES_TOOLBOX_FIELD_NUMBER: _ClassVar[int]
    CONSULTANCY_FIELD_NUMBER: _ClassVar[int]
    STREAMS_FIELD_NUMBER: _ClassVar[int]
    SKIPS_BRIEFING_TEXT_FIELD_NUMBER: _ClassVar[int]
    RECALLS_OFFERS_FIELD_NUMBER: _ClassVar[int]
    kind: Kind
    loads: bool
    observes: bool
    finishes: bool
    ground: Ground
    bad_setting: BadSetting
    watches: bool
    settles: bool
    needs: _containers.RepeatedCompositeFieldContainer[Need]
    metering: Metering
    uses_toolbox: bool
    consultancy: Consultancy
    streams: bool
    skips_briefing_text: bool
    recalls_offers: bool
    def __init__(self, kind: _Optional[_Union[Kind, str]] = ..., loads: _Optional[bool] = ..., observes: _Optional[bool] = ..., finishes: _Optional[bool] = ..., ground: _Optional[_Union[Ground, _Mapping]] = ..., bad_setting: _Optional[_Union[BadSetting, _Mapping]] = ..., watches: _Optional[bool] = ..., settles: _Optional[bool] = ..., needs: _Optional[_Iterable[_Union[Need, _Mapping]]] = ..., metering: _Optional[_Union[Metering, str]] = ..., uses_toolbox: _Optional[bool] = ..., consultancy: _Optional[_Union[Consultancy, _Mapping]] = ..., streams: _Optional[bool] = ..., skips_briefing_text: _Optional[bool] = ..., recalls_offers: _Optional[bool] = ...) -> None: ...

class Consultancy(_message.Message):
    __slots__ = ("name", "by_default")
    NAME_FIELD_NUMBER: _ClassVar[int]
    BY_DEFAULT_FIELD_NUMBER: _ClassVar[int]
    name: str
    by_default: bool
    def __init__(self, name: _Optional[str] = ..., by_default: _Optional[bool] = ...) -> None: ...

class Need(_message.Message):
    __slots__ = ("name", "problem", "optional")
    NAME_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    OPTIONAL_FIELD_NUMBER: _ClassVar[int]
    name: str
    problem: str
    optional: bool
    def __init__(self, name: _Optional[str] = ..., problem: _Optional[str] = ..., optional: _Optional[bool] = ...) -> None: ...

class Ground(_message.Message):
    __slots__ = ("about", "world", "repeatable", "free_text", "actions", "settings_schema", "lanes", "call_seconds", "exhaustible", "live", "actions_per_minute", "site", "handling")
    ABOUT_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    REPEATABLE_FIELD_NUMBER: _ClassVar[int]
    FREE_TEXT_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_SCHEMA_FIELD_NUMBER: _ClassVar[int]
    LANES_FIELD_NUMBER: _ClassVar[int]
    CALL_SECONDS_FIELD_NUMBER: _ClassVar[int]
    EXHAUSTIBLE_FIELD_NUMBER: _ClassVar[int]
    LIVE_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_PER_MINUTE_FIELD_NUMBER: _ClassVar[int]
    SITE_FIELD_NUMBER: _ClassVar[int]
    HANDLING_FIELD_NUMBER: _ClassVar[int]
    about: str
    world: str
    repeatable: bool
    free_text: bool
    actions: _containers.RepeatedCompositeFieldContainer[ActionSpec]
    settings_schema: str
    lanes: int
    call_seconds: int
    exhaustible: bool
    live: bool
    actions_per_minute: float
    site: str
    handling: Handling
    def __init__(self, about: _Optional[str] = ..., world: _Optional[str] = ..., repeatable: _Optional[bool] = ..., free_text: _Optional[bool] = ..., actions: _Optional[_Iterable[_Union[ActionSpec, _Mapping]]] = ..., settings_schema: _Optional[str] = ..., lanes: _Optional[int] = ..., call_seconds: _Optional[int] = ..., exhaustible: _Optional[bool] = ..., live: _Optional[bool] = ..., actions_per_minute: _Optional[float] = ..., site: _Optional[str] = ..., handling: _Optional[_Union[Handling, _Mapping]] = ...) -> None: ...

class Handling(_message.Message):
    __slots__ = ("leave", "take")
    LEAVE_FIELD_NUMBER: _ClassVar[int]
    TAKE_FIELD_NUMBER: _ClassVar[int]
    leave: str
    take: str
    def __init__(self, leave: _Optional[str] = ..., take: _Optional[str] = ...) -> None: ...

class ActionSpec(_message.Message):
    __slots__ = ("name", "description", "schema", "irreversible")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    SCHEMA_FIELD_NUMBER: _ClassVar[int]
    IRREVERSIBLE_FIELD_NUMBER: _ClassVar[int]
    name: str
    description: str
    schema: str
    irreversible: bool
    def __init__(self, name: _Optional[str] = ..., description: _Optional[str] = ..., schema: _Optional[str] = ..., irreversible: _Optional[bool] = ...) -> None: ...

class BadSetting(_message.Message):
    __slots__ = ("key", "problem")
    KEY_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    key: str
    problem: str
    def __init__(self, key: _Optional[str] = ..., problem: _Optional[str] = ...) -> None: ...

class LoadRequest(_message.Message):
    __slots__ = ("first", "last", "edits")
    FIRST_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    EDITS_FIELD_NUMBER: _ClassVar[int]
    first: bool
    last: bool
    edits: _containers.RepeatedCompositeFieldContainer[_state_pb2.Edit]
    def __init__(self, first: _Optional[bool] = ..., last: _Optional[bool] = ..., edits: _Optional[_Iterable[_Union[_state_pb2.Edit, _Mapping]]] = ...) -> None: ...

class LoadResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
