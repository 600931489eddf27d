"""Putting the stand-in in the place of SUMO's modules."""

import os
import sys

from .. import libsumo


def replace_modules() -> None:
    """In this process."""
    for name in ("libsumo", "libtraci", "traci"):
        sys.modules[name] = libsumo
        sys.modules[f"{name}.constants"] = libsumo.constants
        sys.modules[f"{name}.exceptions"] = libsumo.exceptions


def replace_modules_in_children() -> None:
    """The workers of multiprocessing take over `sys.path`, and other Python processes the environment."""
    aliases = os.path.join(os.path.dirname(os.path.abspath(__file__)), "_aliases")
    sys.path.insert(1, aliases)
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (aliases, os.environ.get("PYTHONPATH"))))
