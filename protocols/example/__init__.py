"""The example study. Everything in it is invented."""

import importlib
import importlib.util

from protocols.study.study import Study

_PARTS = ("panel", "network", "ranked", "delphi", "modelling")


def example_study() -> Study:
    study = Study.in_memory()
    with study.change():
        for part in _PARTS:
            if importlib.util.find_spec(f"protocols.example.{part}"):
                importlib.import_module(f"protocols.example.{part}").add(study)
    return study
