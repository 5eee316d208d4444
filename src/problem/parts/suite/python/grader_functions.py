"""What a test function and its decorators say of a case."""

from __future__ import annotations

import inspect
from contextlib import suppress
from typing import Any

LONGEST_SOURCE = 8000


def layers_of(test: Any) -> list[Any]:
    """The function and those that it wraps, from the outside in. Not every decorator uses `functools.wraps`."""
    layers = [] if test is None else [getattr(test, "__func__", test)]
    for layer in layers:
        inner = [getattr(layer, "__wrapped__", None)]
        for cell in getattr(layer, "__closure__", None) or ():
            with suppress(ValueError):
                inner.append(cell.cell_contents)
        layers += [own for own in inner if inspect.isfunction(own) and own not in layers]
    return layers


def attribute(layers: list[Any], name: str) -> Any:
    """Gradescope's decorators leave their settings on the layer that they were given."""
    return next((getattr(layer, name) for layer in layers if hasattr(layer, name)), None)


def weight_of(layers: list[Any]) -> float | None:
    weight = attribute(layers, "__weight__")
    if weight is not None:
        return float(weight)
    # Gradescope's leaderboard entries are no tests there, and earn nothing.
    return None if attribute(layers, "__leaderboard_column__") is None else 0.0


def forget_score(layers: list[Any]) -> None:
    """Several cases may share a function, by inheritance or by its parameters."""
    for layer in layers:
        if hasattr(layer, "__score__"):
            del layer.__score__


def share_of(layers: list[Any]) -> float | None:
    """What `set_score` gave, from 0 to 1."""
    score = attribute(layers, "__score__")
    weight = weight_of(layers)
    if score is None or not weight:
        return None
    try:
        share = float(score) / weight
    except (TypeError, ValueError, OverflowError):
        return 0.0
    return min(share, 1.0) if share > 0 else 0.0


def source_of(layers: list[Any]) -> str:
    """The lines of the function that the teacher wrote for the case, and the texts that it names."""
    for layer in reversed(layers):
        with suppress(OSError, TypeError, AttributeError):
            if layer.__code__.co_name == layers[0].__name__:
                named = [layer.__globals__.get(name) for name in layer.__code__.co_names]
                texts = [value for value in named if isinstance(value, str)]
                return "\n".join([inspect.getsource(layer.__code__), *texts])[:LONGEST_SOURCE]
    return ""
