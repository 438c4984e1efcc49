"""Commands that open a study, check it, and take it to the field and back."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from protocols.study.folder import is_study
from protocols.study.study import Study
from tui.cli.options import DecimalMark, Encoding, Source

if TYPE_CHECKING:
    from tui.app import FractileApp

commands = typer.Typer()


def run_app(app: "FractileApp") -> None:
    app.run()
    raise typer.Exit(app.return_code or 0)


@commands.command()
def demo(folder: Annotated[Path | None, typer.Argument(metavar="[STUDY]", help="Where to keep it.")] = None) -> None:
    """Open a fresh copy of the example study."""
    from tui.app import FractileApp
    from tui.home.opening import fresh_example

    run_app(FractileApp(fresh_example(folder)))


@commands.command("open")
def open_(source: Source, encoding: Encoding = None, decimal: DecimalMark = None) -> None:
    """Open a study's overview. For a file, offer to make a study of it."""
    from tui.app import FractileApp

    if is_study(source):
        run_app(FractileApp(Study.open(source)))
    from protocols.exchange.source import open_source

    run_app(FractileApp(open_source(source)))
