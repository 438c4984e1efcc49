"""Naming the conflicts that a merge has left."""

from engine.errors import FractileError
from protocols.study.facts import Fact, kinds
from protocols.study.records import Expert
from protocols.study.study import Conflict, Study

WHERE = "“Packs and merging”"


def name_conflict(study: Study, conflict: Conflict) -> str:
    """Such as "E3, answers, Q7"."""
    expert = study.get(Expert, conflict.expert) if conflict.expert else None
    subject = study.get(kinds()["questions"], conflict.key) or study.get(Expert, conflict.key)
    parts = (expert.id if expert else "", conflict.kind.TABLE.replace("_", " "), getattr(subject, "id", conflict.key))
    return ", ".join(filter(None, parts))


def require_settled(study: Study, *inputs: type[Fact]) -> None:
    """Refuse to compute from facts that have two current values."""
    if conflicts := study.conflicts(*inputs):
        named = "; ".join(name_conflict(study, conflict) for conflict in conflicts[:10])
        more = f"; and {len(conflicts) - 10} more" if len(conflicts) > 10 else ""
        raise FractileError(
            f"Two laptops recorded different values, and the conflict is not settled: {named}{more}. "
            f"Open the study and choose between them under {WHERE}."
        )
