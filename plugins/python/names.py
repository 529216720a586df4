"""Prints a line for each thing that the Python packages promise. cairn.v1 is left to buf breaking."""

import importlib
import inspect
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parent / "src"


def of_function(name: str, function: Callable[..., Any]) -> Iterator[str]:
    """A parameter with a default has a line of its own, so that one may be added at the end."""
    required = []
    for at, p in enumerate(inspect.signature(function).parameters.values()):
        if p.default is p.empty:
            required.append(("*, " if p.kind is p.KEYWORD_ONLY else "") + str(p.replace(annotation=p.empty)))
        else:
            yield f"{name}({'*' if p.kind is p.KEYWORD_ONLY else at}: {p.name}={p.default!r})"
    yield f"{name}({', '.join(required)})"


def of_class(name: str, cls: type) -> Iterator[str]:
    # One line, since a new abstract method would break every subclass.
    yield f"{name} class, abstract in {sorted(getattr(cls, '__abstractmethods__', []))}"
    yield from (f"{name} is a {base.__name__}" for base in cls.__bases__ if base is not object)
    assigned = re.findall(r"self\.(\w+)(?::[^=\n]+)? = ", inspect.getsource(cls))
    for member in {*vars(cls), *inspect.get_annotations(cls), *assigned}:
        if member.startswith("_") and member != "__init__":
            continue
        if inspect.isfunction(function := vars(cls).get(member)):
            yield from of_function(f"{name}.{member}", function)
        else:
            yield f"{name}.{member}"


def of_module(module: str) -> Iterator[str]:
    loaded = importlib.import_module(module)
    for short in loaded.__all__:
        name, value = f"{module}.{short}", getattr(loaded, short)
        if hasattr(value, "DESCRIPTOR"):
            yield f"{name} = {value.DESCRIPTOR.full_name}"
        elif inspect.isclass(value):
            yield from of_class(name, value)
        elif callable(value):
            yield from of_function(name, value)
        else:
            yield f"{name} = {value!r}"


if __name__ == "__main__":
    sys.path.insert(0, str(SOURCE))
    for path in SOURCE.rglob("*.py"):
        module = ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")
        if "._" not in module and not module.startswith("cairn.v1"):
            print(*of_module(module), sep="\n")
