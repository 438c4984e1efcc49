"""What a study keeps for its documents."""

from protocols.study.facts import Home, LatestWins, Note


class ReportText(Note, frozen=True, kw_only=True):
    """The analyst's own words, under the name of that part of the report."""

    TABLE = "report_texts"
    HOME = Home.ANALYSIS


class Issued(LatestWins, frozen=True, kw_only=True):
    """A document was written, under the key "protocol", "feedback" or "report"."""

    TABLE = "documents_issued"
    HOME = Home.ANALYSIS

    records: int
    """How many records it drew on. Records are only added, so another count means that it is out of date."""
