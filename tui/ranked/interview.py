"""The ranked interview."""

from protocols.ranked.interview import RankedInterview
from tui.ranked.dialogue import DialogueScreen


class InterviewScreen(DialogueScreen):
    TITLE = "Interview"
    HELP = "ranked#the-interview"
    DIALOGUE = RankedInterview
