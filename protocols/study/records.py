"""The facts that every part of a study shares: its case, its people and what has been erased."""

from collections.abc import Sequence
from typing import Annotated, Self

from msgspec import Meta

from protocols.study.facts import Fact, Home, Note

Levels = Annotated[tuple[Annotated[float, Meta(gt=0, lt=1)], ...], Meta(min_length=1)]
DEFAULT_LEVELS = (0.05, 0.5, 0.95)


class Case(Fact, frozen=True, kw_only=True):
    """The case structure, and what holds for every session."""

    TABLE = "case"
    NOUN = "case structure"
    HOME = Home.STUDY

    title: str = ""
    purpose: str = ""
    uncertain: str = ""
    assumptions: str = ""
    terms: str = ""
    """The task, the pay and how the results are distributed, as each expert is told."""
    levels: Levels = DEFAULT_LEVELS
    """The quantiles that a new question asks for."""


class Expert(Fact, frozen=True, kw_only=True):
    TABLE = "experts"
    HOME = Home.PEOPLE

    id: str
    name: str = ""
    affiliation: str = ""
    email: str = ""
    dry_run: bool = False
    """A stand-in who tries the questions out, and is never scored."""

    @property
    def label(self) -> str:
        return self.name or self.id

    @property
    def id_and_name(self) -> str:
        return self.id if self.label == self.id else f"{self.id} ({self.name})"


class Lot(Fact, frozen=True, kw_only=True):
    """An expert's place in the draw for the public numbers. It outlives a withdrawal, so that no number shifts."""

    TABLE = "lots"
    HOME = Home.PEOPLE

    draw: float

    @classmethod
    def reconcile(cls, values: Sequence[Self]) -> Self:
        """The later place, so that an expert who was imported on two laptops shifts nobody's number."""
        return max(values, key=lambda lot: lot.draw)


class PrivateNote(Note, frozen=True, kw_only=True):
    """The elicitors' own remarks, which no public document or export carries."""

    TABLE = "private_notes"
    HOME = Home.EXPERT


class SamePerson(Fact, frozen=True, kw_only=True):
    """The expert with this key was entered twice, and whatever is recorded for them belongs to `expert`."""

    TABLE = "same_person"
    HOME = Home.STUDY

    expert: str


class Tombstone(Fact, frozen=True, kw_only=True):
    """Its key is that of an expert who withdrew, or the UUID of a purged record. It wins every merge."""

    TABLE = "tombstones"
    NOUN = "erasure"
    HOME = Home.STUDY
