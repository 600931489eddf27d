"""Reads SUMO's files for what Throng's own model does not keep, such as the names of internal lanes."""

from typing import Callable
from xml.parsers import expat

from .exceptions import TraCIException

Attributes = dict[str, str]


def read_elements(
    path: str, start: Callable[[str, Attributes], None], text: Callable[[str], None] | None = None
) -> None:
    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.CharacterDataHandler = text
    parser.buffer_text = True
    try:
        with open(path, "rb") as file:
            if file.peek(2).startswith(b"\x1f\x8b"):
                import gzip

                parser.ParseFile(gzip.open(file))
            else:
                parser.ParseFile(file)
    except (OSError, EOFError, expat.ExpatError) as error:
        raise TraCIException(f"{path}: {error}") from None


def seconds(text: str) -> float:
    """A number, or h:m:s with or without days before it."""
    return sum(float(part) * unit for part, unit in zip(reversed(text.split(":")), (1, 60, 3600, 86400)))


def points(text: str) -> tuple[tuple[float, float], ...]:
    return tuple((float(x), float(y)) for x, y, *_ in (point.split(",") for point in text.split()))
