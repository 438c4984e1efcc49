"""Conditional probability tables."""
