"""The start screen and the overview."""
