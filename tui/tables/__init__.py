"""Filling in probability tables."""
