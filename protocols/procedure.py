"""The state of every step, worked out from the study."""

from protocols.analysis import progress as analysis
from protocols.cooke import progress as cooke
from protocols.delphi import progress as delphi
from protocols.documents import progress as documents
from protocols.modelling import progress as modelling
from protocols.network import progress as network
from protocols.steps import StepState
from protocols.study.study import Study


def step_states(study: Study) -> dict[str, StepState]:
    areas = (cooke, analysis, documents, modelling, network, delphi)
    return {name: state for area in areas for name, state in area.steps(study).items()}
