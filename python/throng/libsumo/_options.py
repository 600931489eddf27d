"""SUMO's command line and configuration files."""

from __future__ import annotations

import os
import re
from typing import Iterable

from ._xml import Attributes, read_elements, seconds
from .exceptions import TraCIException, Unsupported

_SYNONYMS = {
    "c": "configuration-file", "configuration": "configuration-file", "n": "net-file", "net": "net-file",
    "r": "route-files", "routes": "route-files", "a": "additional-files", "additional": "additional-files",
    "b": "begin", "e": "end", "W": "no-warnings", "v": "verbose", "S": "start", "Q": "quit-on-end", "d": "delay",
    "g": "gui-settings-file", "l": "log", "t": "duration-log.statistics", "X": "xml-validation",
    "tripinfo": "tripinfo-output", "srand": "seed", "carfollow.model": "default.carfollowmodel",
}
_FILES = ("net-file", "route-files", "additional-files")
# Throng's reader of configurations takes these.
_PASSED_ON = (
    "begin", "end", "step-length", "seed", "scale", "ignore-route-errors", "tls.all-off", "default.speeddev",
    "default.carfollowmodel", "device.rerouting.with-taz", "junction-taz",
)
_OWN = (
    "configuration-file", "random", "no-warnings", "waiting-time-memory", "max-depart-delay", "time-to-teleport",
    "time-to-teleport.remove", "tripinfo-output", "tripinfo-output.write-unfinished",
)
# These only say what SUMO prints and shows, and how it gets its work done.
_WITHOUT_EFFECT = (
    "verbose", "no-step-log", "step-log.period", "duration-log.disable", "no-duration-log", "log",
    "duration-log.statistics", "message-log", "error-log", "aggregate-warnings", "xml-validation",
    "xml-validation.net", "xml-validation.routes", "start", "quit-on-end", "delay", "gui-settings-file",
    "window-size", "window-pos", "threads", "route-steps",
)


def _paths(listed: str, folder: str) -> list[str]:
    paths = []
    for name in filter(None, map(str.strip, os.path.expandvars(listed).split(","))):
        spellings = ([name], [name.replace("%20", " ")], name.split())
        for spelling in spellings:
            found = [os.path.abspath(os.path.join(folder, it.replace("\\", "/"))) for it in spelling]
            if all(map(os.path.exists, found)):
                paths += found
                break
        else:
            raise TraCIException(f"there is no file {os.path.join(folder, name)}")
    return paths


def _from_command_line(arguments: Iterable[object]) -> Attributes:
    given: Attributes = {}
    name = None
    for argument in map(str, arguments):
        # An option and its value may come as one argument, as in "-b 25200".
        if option := re.fullmatch(r"--?([A-Za-z][^=\s]*)(?:[=\s]\s*(.*))?", argument):
            name = _SYNONYMS.get(option[1], option[1])
            given[name] = option[2] or "true"
            name = None if option[2] else name
        elif name is not None:
            given[name], name = argument, None
        elif not given:
            given["configuration-file"] = argument
        else:
            raise TraCIException(f"{argument!r} follows no option")
    return given


def _from_configuration(path: str) -> Attributes:
    given: Attributes = {}
    names = [""]

    def start(name: str, attributes: Attributes) -> None:
        names.append(_SYNONYMS.get(name, name))
        text(attributes.get("value", attributes.get("v", "")))

    def text(value: str) -> None:
        if value.strip():
            given[names[-1]] = os.path.expandvars(value.strip())

    read_elements(path, start, text)
    return given


class Options:
    def __init__(self, arguments: Iterable[object]) -> None:
        given = _from_command_line(arguments)
        self._values: Attributes = {}
        self.files: dict[str, list[str]] = {name: [] for name in _FILES}
        if configuration := given.get("configuration-file"):
            self._take(_from_configuration(configuration), os.path.dirname(configuration))
        self._take(given, "")
        if not self.files["net-file"]:
            raise TraCIException("no network was given, with --net-file or in a configuration")
        if abs((step := 1000 * self.seconds("step-length", 1)) - round(step)) > 1e-6:
            raise TraCIException("--step-length must be a whole number of milliseconds")
        if self.flag("random"):
            self._values["seed"] = str(int.from_bytes(os.urandom(4), "little") // 2)
        if self.seconds("time-to-teleport", -1) > 0 and not self.flag("time-to-teleport.remove"):
            raise Unsupported(
                "--time-to-teleport above 0, since Throng never teleports: give -1, or --time-to-teleport.remove"
            )

    def _take(self, given: Attributes, folder: str) -> None:
        for name, value in given.items():
            if name in _FILES:
                self.files[name] = _paths(value, folder)
            elif name == "tripinfo-output":
                if value.endswith((".gz", ".parquet", ".csv")) or value in ("-", "stdout", "stderr"):
                    raise Unsupported(f"--tripinfo-output {value}: it writes a plain XML file")
                self._values[name] = "" if value.lower() in ("nul", "/dev/null") else os.path.join(folder, value)
            elif name in _PASSED_ON or name in _OWN:
                self._values[name] = value
            elif name not in _WITHOUT_EFFECT:
                raise Unsupported(f"the option --{name}")

    def text(self, name: str) -> str | None:
        return self._values.get(name)

    def flag(self, name: str) -> bool:
        word = self._values.get(name, "false").lower()
        if word not in ("true", "1", "yes", "on", "x", "t", "false", "0", "no", "off", "-", "f"):
            raise TraCIException(f"--{name} takes true or false, not {word!r}")
        return word in ("true", "1", "yes", "on", "x", "t")

    def seconds(self, name: str, default: float) -> float:
        try:
            return seconds(self._values[name]) if name in self._values else default
        except ValueError:
            raise TraCIException(f"--{name} takes a time, not {self._values[name]!r}") from None

    def as_configuration(self) -> str:
        """For Throng's reader."""
        values = {name: self._values[name] for name in _PASSED_ON if name in self._values}
        values.update({name: ",".join(paths) for name, paths in self.files.items()})
        marks = {ord(mark): f"&#{ord(mark)};" for mark in '&<"'}
        options = "".join(f'<{name} value="{value.translate(marks)}"/>' for name, value in values.items())
        return f"<configuration>{options}</configuration>"
