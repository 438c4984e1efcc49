"""The choices that go with reading and writing files."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from protocols.analysis.records import Settings
from protocols.audience import Audience
from protocols.formats.cells import DecimalMark


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    decimal: DecimalMark | None = None
    decimal_by_file: Mapping[Path, DecimalMark] = field(default_factory=dict)

    @classmethod
    def given(cls, encoding: str | None, decimal: str | None) -> Self:
        """From a command's options."""
        return cls(encoding, DecimalMark(decimal) if decimal else None)


@dataclass(frozen=True)
class ExportOptions:
    audience: Audience = Audience.PUBLIC
    force: bool = False
    weights: str | None = None
    """For a network: how the experts' tables are pooled."""
    expert: str | None = None
    """For a network: the id of the one expert whose tables are wanted."""
    settings: Settings | None = None
    """For a network: how weights are earned, if not as in the study's settings."""
