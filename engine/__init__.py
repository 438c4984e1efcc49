"""The mathematics: functions from arrays to frozen dataclasses."""
