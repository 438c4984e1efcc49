"""Every command, for tests to run in their own process."""

from tui.cli.main import command_line

cli = command_line()
