"""The state of every step, worked out from the study."""

import importlib
import importlib.util

from protocols.steps import StepState
from protocols.study.study import Study

_AREAS = ("cooke", "analysis", "documents", "modelling", "network", "delphi")


def step_states(study: Study) -> dict[str, StepState]:
    states: dict[str, StepState] = {}
    for area in _AREAS:
        if importlib.util.find_spec(f"protocols.{area}") and importlib.util.find_spec(f"protocols.{area}.progress"):
            states |= importlib.import_module(f"protocols.{area}.progress").steps(study)
    return states
