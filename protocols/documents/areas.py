"""The other parts of a study that add to the documents, each from its own `report` module."""

from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from typing import Literal

from protocols.documents.content import Block

_MODULES = ("protocols.modelling.report", "protocols.delphi.report", "protocols.network.report")


def offered(name: Literal["section", "own_record"]) -> Iterator[Callable[..., list[Block]]]:
    for module in _MODULES:
        if find_spec(module.rpartition(".")[0]) and find_spec(module):
            if function := getattr(import_module(module), name, None):
                yield function
