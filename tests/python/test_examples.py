import re
import subprocess
import sys

import pytest


def figures_printed(script, *arguments):
    output = subprocess.run([sys.executable, script, *arguments], check=True, capture_output=True, text=True).stdout
    return {name: float(number) for name, number in re.findall(r"^(.+): +([\d.]+)", output, re.MULTILINE)}


def test_max_pressure_beats_the_fixed_plan(crossroads):
    journeys = figures_printed(crossroads.with_name("max_pressure.py"))
    assert journeys["max pressure"] < 0.9 * journeys["fixed plan"]


@pytest.mark.real
@pytest.mark.parametrize("name", ["cologne1", "cologne8", "ingolstadt7"])
def test_max_pressure_beats_real_plans(crossroads, resco, name):
    journeys = figures_printed(crossroads.with_name("max_pressure.py"), resco(name))
    assert journeys["max pressure"] < journeys["fixed plan"]


def test_the_learner_improves(crossroads):
    pytest.importorskip("gymnasium")
    queues = figures_printed(crossroads.with_name("learn.py"), "--generations", "12")
    assert queues["as learnt"] < 0.8 * min(queues["at random"], queues["generation  1"])
