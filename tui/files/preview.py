"""An import's report, in words."""

from rich.text import Text

from protocols.exchange.report import ImportReport, shortened, tally
from protocols.numbers import counted
from tui.kit.look import BAD, GOOD, HEADING, MUTED, WARNING

_MOST_LINES = 200


def describe(report: ImportReport, *, done: bool = False) -> Text:
    """While there are problems, only those: the rest of the report would be about half-read files."""
    if report.problems:
        heading = f"{counted(len(report.problems), 'problem')} to put right. Until then nothing is imported."
        return _section(heading, report.problems, f"bold {BAD}")
    lead = Text(report.summary(done=done), f"bold {GOOD}" if report.changes_anything else "bold")
    if +report.unchanged:
        lead.append(f"\nAlready in the study: {tally(report.unchanged)}.", f"not bold {MUTED}")
    sections = (
        ("Changed; the earlier versions are kept" if done else "Would change", report.revisions, f"bold {WARNING}"),
        ("Cannot be scored", report.unscorable, HEADING),
        ("Worth a look", report.warnings, HEADING),
        ("Corrected in the study since", report.corrected_since, HEADING),
    )
    return Text("\n\n").join([lead, *(_section(*section) for section in sections if section[1])])


def _section(heading: str, lines: list[str], style: str) -> Text:
    return Text.assemble((heading, style), *(f"\n• {line}" for line in shortened(lines, _MOST_LINES)))
