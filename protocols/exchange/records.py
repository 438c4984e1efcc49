"""What a study remembers about its imports."""

from collections.abc import Sequence
from typing import Literal, Self

from protocols.study.facts import Fact, Home


class Stated(Fact, frozen=True, kw_only=True):
    """The role and scale that a file gave the question with this key. What it left empty, a later file may settle."""

    TABLE = "stated_on_import"
    HOME = Home.TRUE_VALUES

    role: Literal["", "target", "seed", "practice"] = ""
    scale: Literal["", "uniform", "log"] = ""

    @classmethod
    def reconcile(cls, values: Sequence[Self]) -> Self:
        return values[-1]
