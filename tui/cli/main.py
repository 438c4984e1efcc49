"""The `fractile` command."""

import gc
import io
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from engine.errors import FractileError
from tui.cli import analysis, documents, files, modelling, network, structure, study
from tui.cli.output import complain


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
for area in (study, files, analysis, documents, modelling, structure, network):
    cli.add_typer(area.commands)


@cli.callback(invoke_without_command=True)
def start(context: typer.Context) -> None:
    """Structured expert judgment, offline. With no command, Fractile opens on its start screen."""
    if context.invoked_subcommand is None:
        from tui.app import FractileApp

        study.run_app(FractileApp())


def main() -> None:
    gc.set_threshold(50_000)  # At the default, collecting during imports takes a tenth of the start-up.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Windows code page cannot hold every name and unit.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        cli()
    except Exception as error:
        from tui.crash import report_crash

        complain(report_crash(error))
        sys.exit(1)
