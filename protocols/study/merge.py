"""Bringing other copies' records into a study, after a preview."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from engine.errors import FractileError
from engine.limits import MAX_EXPERTS, MAX_NODES, MAX_QUESTIONS, require_within
from protocols.cooke.experts import expert_id, shared_ids
from protocols.cooke.records import Question
from protocols.network.records import Variable
from protocols.numbers import counted
from protocols.study.conflicts import WHERE, name_conflict
from protocols.study.facts import Home
from protocols.study.folder import expert_of
from protocols.study.pack import packable
from protocols.study.records import Expert, SamePerson
from protocols.study.study import Study
from protocols.study.union import Files, entered_twice, unite

_SUBJECTS = {Home.STUDY: "The study", Home.PEOPLE: "People", Home.TRUE_VALUES: "True values", Home.ANALYSIS: "Analysis"}


@dataclass(frozen=True)
class MergePlan:
    files: Files
    changes: list[str]
    """Empty if the merge would change nothing."""
    warnings: list[str]


def plan_merge(study: Study, others: Sequence[Study]) -> MergePlan:
    for other in others:
        if other.header.study != study.header.study:
            raise FractileError(
                f"{other.folder} is a different study, so it cannot be merged. Only packs and copies of this study can."
            )
    before, warnings = study.files(), []
    files = unite([before, *(other.files() for other in others)])
    if study.header.pack and not all(other.header.pack for other in others):
        doubles = entered_twice([files])
        travelling = [copy for copy in (study, *others) if copy.header.pack]
        own = {doubles.get(key, key) for copy in travelling for key in copy.all(Expert)}
        files = unite([packable(files, own), *(copy.files() for copy in travelling)])
        warnings.append("This is a pack, so it takes no true values and no other experts from the full study.")
    after = Study.in_memory(files, study.header)
    require_within(len(after.all(Expert)), MAX_EXPERTS, "experts")
    require_within(len(after.all(Question)), MAX_QUESTIONS, "questions")
    require_within(len(after.all(Variable)), MAX_NODES, "variables")
    warnings += [f"Conflict: {name_conflict(after, c)}. Both versions are kept." for c in after.conflicts()]
    warnings += [f"Two experts were created under the id {expert_id(after, keys[0])}." for keys in shared_ids(after)]
    if after.conflicts() or shared_ids(after):
        warnings.append(f"Settle these under {WHERE}. Until then, what depends on them cannot be computed.")
    return MergePlan(files, _changes(study, before, after, files), warnings)


def apply_merge(study: Study, plan: MergePlan) -> None:
    before = study.all(Expert)
    study.replace_files(plan.files)
    for gone in before.keys() - study.all(Expert).keys():
        study.drafts.discard_all(gone)


def declare_same_person(study: Study, keys: Sequence[str]) -> None:
    """Put experts who were entered twice under their first entry, now and in every later merge."""
    kept, *doubles = sorted(keys, key=lambda key: (study.history(Expert, key)[0].time, key))
    marked = study.copy()
    for key in doubles:
        marked.put(key, SamePerson(expert=kept))
    apply_merge(study, MergePlan(unite([marked.files()]), [], []))


def _changes(study: Study, before: Files, after: Study, files: Files) -> list[str]:
    old, new = study.all(Expert), after.all(Expert)
    changes = [f"New expert: {new[key].id}" for key in new if key not in old]
    changes += [f"{old[key].id} withdrew, or was entered twice, and is removed" for key in old if key not in new]
    for name, tables in files.items():
        if tables == before.get(name, {}):
            continue
        known = {record.uuid for records in before.get(name, {}).values() for record in records}
        added = Counter(kind.TABLE for kind, records in tables.items() for r in records if r.uuid not in known)
        expert = expert_of(name)
        subject = expert_id(after, expert) if expert else _SUBJECTS[Home(name)]
        listed = ", ".join(f"{table.replace('_', ' ')} {count}" for table, count in added.most_common())
        changes.append(
            f"{subject}: {counted(added.total(), 'new record')} ({listed})"
            if added
            else f"{subject}: something is erased"
        )
    return changes
