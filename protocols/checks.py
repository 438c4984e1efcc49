"""Everything that is missing, unscorable or inconsistent in a study."""

import importlib
import importlib.util
from typing import NamedTuple

from engine.errors import FractileError
from protocols.cooke.questions import questions
from protocols.cooke.readiness import Criterion, readiness
from protocols.network.records import Variable
from protocols.study.study import Study

_AREAS = ("cooke", "analysis", "modelling", "network", "tables", "delphi")


class CheckUp(NamedTuple):
    readiness: list[Criterion]
    findings: list[str]


def check(study: Study) -> CheckUp:
    found: list[str] = []
    for area in _AREAS:
        if not importlib.util.find_spec(f"protocols.{area}.checks"):
            continue
        try:
            found += importlib.import_module(f"protocols.{area}.checks").findings(study)
        except FractileError as error:
            found.append(str(error))
    only_network = not questions(study) and study.all(Variable)
    return CheckUp([] if study.header.pack or only_network else readiness(study), list(dict.fromkeys(found)))
