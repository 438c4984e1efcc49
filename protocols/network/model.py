"""A network with its tables, as files hold it."""

from dataclasses import dataclass, field

from engine.tables.table import Table
from protocols.network.graph import Network


@dataclass
class Model:
    network: Network
    tables: dict[str, Table]
    """By variable. One whose table is not known has none."""
    title: str = ""
    warnings: list[str] = field(default_factory=list)
