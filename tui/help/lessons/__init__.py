"""The tutorial's lessons. Each module here has a `LESSON`, and is imported only when that is taken."""

TITLES = {
    "session": "A session with an expert",
    "results": "Reading the results",
    "table": "A probability table",
    "delphi": "A Delphi round",
}
