"""Preparing a study: steps 1 to 9."""
