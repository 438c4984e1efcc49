"""Packs, merging and what comes back from the field."""
