"""What a study remembers about its imports."""

from typing import Literal

from protocols.study.facts import Home, LatestWins


class Stated(LatestWins, frozen=True, kw_only=True):
    """The role and scale that a file gave the question with this key. What it left empty, a later file may settle."""

    TABLE = "stated_on_import"
    HOME = Home.TRUE_VALUES

    role: Literal["", "target", "seed", "practice"] = ""
    scale: Literal["", "uniform", "log"] = ""
