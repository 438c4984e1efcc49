"""The ways in which a study comes to be open."""

import itertools
from pathlib import Path

from protocols.study.study import Study
from tui.preferences import home


def free_name(path: Path) -> Path:
    """The path or, if that is taken, the first of `path-2`, `path-3`, ... that is not."""
    numbered = (path.with_name(f"{path.name}-{n}") for n in itertools.count(2))
    return next(name for name in itertools.chain([path], numbered) if not name.exists())


def fresh_example(folder: Path | None = None) -> Study:
    from protocols.example import example_study

    return example_study().save_as(folder or free_name(home() / "examples" / "dike-safety"))
