"""The `fractile` command."""

import importlib
import importlib.util
import io
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from engine.errors import FractileError
from tui.cli.output import complain

_AREAS = ("study", "files", "analysis", "documents", "modelling", "structure", "network")


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        """A problem with the input is one message and exit status 1."""
        try:
            return super().invoke(ctx)
        except FractileError as error:
            complain(str(error))
        except BrokenPipeError:
            raise
        except OSError as error:
            complain(f"{error.filename or 'A file'}: {error.strerror or error}.")
        raise typer.Exit(1)


cli = typer.Typer(cls=_Commands, rich_markup_mode=None, pretty_exceptions_enable=False)
for _area in _AREAS:
    if importlib.util.find_spec(f"tui.cli.{_area}"):
        cli.add_typer(importlib.import_module(f"tui.cli.{_area}").commands)


@cli.callback(invoke_without_command=True)
def start(context: typer.Context) -> None:
    """Structured expert judgment, offline. With no command, Fractile opens on its start screen."""
    if context.invoked_subcommand is None:
        from tui.app import FractileApp
        from tui.cli.study import run_app

        run_app(FractileApp())


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Windows code page cannot hold every name and unit.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        cli()
    except Exception as error:
        from tui.crash import report_crash

        complain(report_crash(error))
        sys.exit(1)
