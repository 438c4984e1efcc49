"""The facts about dependence, and what the analyst last made for the modeller."""

from collections.abc import Hashable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from protocols.numbers import percent
from protocols.study.facts import Fact, Home, LatestWins, Note


class Pair(Fact, frozen=True, kw_only=True):
    """Two questions, by key, whose dependence is asked. Which of them is the given one affects only the wording."""

    TABLE = "dependence_pairs"
    HOME = Home.STUDY

    given: str
    item: str

    @property
    def key(self) -> str:
        return " & ".join(sorted(self.ends))

    @property
    def ends(self) -> tuple[str, str]:
        return self.given, self.item

    def essence(self) -> Hashable:
        return self.key


class Chance(Fact, frozen=True, kw_only=True):
    """That one quantity is above the expert's median, given that the other is. Under the pair's key."""

    TABLE = "dependence_answers"
    HOME = Home.EXPERT

    probability: Annotated[float, Meta(gt=0, lt=1)] | None
    """None if the expert declined."""
    typed: str = ""
    meanings: tuple[str, str] = ("", "")
    """What the two questions meant at the time, in the order of their keys."""

    def essence(self) -> Hashable:
        return self.probability, self.meanings

    def describe(self) -> str:
        return "Declined" if self.probability is None else percent(self.probability)


class ChanceRationale(Note, frozen=True, kw_only=True):
    """The expert's reasoning about a pair, which may be published. Under the pair's key."""

    TABLE = "dependence_rationales"
    HOME = Home.EXPERT


class Repair(Fact, frozen=True, kw_only=True):
    """The analyst has asked for pooled chances that contradict each other to be repaired."""

    TABLE = "dependence_repair"
    HOME = Home.ANALYSIS


class _Made(LatestWins, frozen=True, kw_only=True):
    file: str
    fingerprint: str
    """Of the pooled results that it was made from, which are not stored because an expert may withdraw."""


class Sampled(_Made, frozen=True, kw_only=True):
    """The latest file of samples."""

    TABLE = "samples"
    HOME = Home.ANALYSIS

    count: int
    seed: int


class OutputShares(Struct, frozen=True):
    """The probability in each interval between a question's quantiles."""

    question: str
    target: tuple[float, ...]
    unweighted: tuple[float, ...]
    achieved: tuple[float, ...]


class ParameterSpread(Struct, frozen=True):
    """A model parameter's quantiles at every whole percentage from 1 to 99."""

    name: str
    before: tuple[float, ...]
    after: tuple[float, ...]
    rank_correlations: tuple[float, ...]
    """With each parameter in turn."""


class Inverted(_Made, frozen=True, kw_only=True):
    """The outcome of the latest inversion, without the runs."""

    TABLE = "inversions"
    HOME = Home.ANALYSIS

    runs: int
    method: Literal["ipf", "parfum"]
    converged: bool
    infeasible: bool
    information: float
    effective_size: float
    largest_weight: float
    outputs: tuple[OutputShares, ...]
    parameters: tuple[ParameterSpread, ...]
