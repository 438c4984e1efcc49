"""The records of one kind in one file, and the current values that follow from them."""

from collections.abc import Iterable
from typing import Generic

from protocols.study.facts import F, Record


class Ledger(Generic[F]):
    def __init__(self, records: Iterable[Record[F]] = ()) -> None:
        self.records = list(records)
        self.versions: dict[str, list[Record[F]]] = {}
        # A removed key keeps its place here, so that bringing it back does not reorder anything.
        self.values: dict[str, F | None] = {}
        self.conflicts: set[str] = set()
        for record in self.records:
            self.versions.setdefault(record.key, []).append(record)
        for key, versions in self.versions.items():
            self.values[key] = versions[0].value if len(versions) == 1 else self._resolve(key)

    def heads(self, key: str) -> list[Record[F]]:
        """The records under a key that nothing supersedes, oldest first."""
        versions = self.versions.get(key, [])
        superseded = {uuid for record in versions for uuid in record.supersedes}
        return [record for record in versions if record.uuid not in superseded]

    def add(self, record: Record[F]) -> None:
        """Take in a record that supersedes all the heads of its key."""
        self.records.append(record)
        self.versions.setdefault(record.key, []).append(record)
        self.values[record.key] = record.value
        self.conflicts.discard(record.key)

    def _resolve(self, key: str) -> F | None:
        heads = self.heads(key)
        values = [head.value for head in heads if head.value is not None]
        if not values:
            return None
        agreed = type(values[0]).reconcile(values) if len(values) > 1 else values[0]
        if agreed is None or len(values) < len(heads):
            self.conflicts.add(key)
        return values[-1] if agreed is None else agreed
