import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui.help.lookup import Index, Search
from tui.help.manual import Manual

INDEX, SEARCH = Index(Manual()), Search(Manual())


@pytest.mark.parametrize(
    ("typed", "topic"),
    [
        ("cal", "glossary#calibration"),
        ("calbration", "glossary#calibration"),
        ("KALIBRATION", "glossary#calibration"),
        ("quantle", "glossary#quantile"),
        ("realisation", "glossary#true-value"),
        ("noisy max", "glossary#noisy-max"),
        ("cutoff", "glossary#cut-off"),
        ("withdrawl", "field#withdrawal"),
        ("carlo", "modelling#samples"),
        ("excell", "files#importing"),
    ],
)
def test_the_index_forgives_spelling(typed, topic):
    assert INDEX.entries[INDEX.closest(typed)].section.topic == topic


def test_every_keyword_finds_itself():
    for entry in INDEX.entries[::7]:
        found = INDEX.entries[INDEX.closest(entry.keyword)].keyword
        assert [c for c in found.lower() if c.isalnum()] == [c for c in entry.keyword.lower() if c.isalnum()]


@pytest.mark.parametrize(
    ("typed", "topic", "excerpt"),
    [
        ("flat batery", "session#starting-a-session", "flat battery"),
        ("unit slips", "field#unit-slips", ""),
        ("grading experts", "faq#i-dont-like-grading-experts", ""),
        ("xyzzy tombstone", "study-folder#records", "tombstone"),
    ],
)
def test_the_search_puts_the_answer_near_the_top(typed, topic, excerpt):
    hits = {hit.section.topic: hit.excerpt for hit in SEARCH.hits(SEARCH.understood(typed))[:2]}
    assert excerpt in hits[topic][:60]


def test_a_word_that_is_nowhere_finds_nothing():
    assert SEARCH.hits(SEARCH.understood("xyzzy")) == SEARCH.hits(SEARCH.understood(" [ ")) == []


@given(st.text(max_size=12))
def test_any_text_can_be_looked_up(typed):
    assert 0 <= INDEX.closest(typed) < len(INDEX.entries)
    words = SEARCH.understood(typed)
    for section, _ in SEARCH.hits(words):
        assert any(word in f"{section.title} {section.text}".casefold() for word in words)
