"""Cooke's procedure: preparing a study and interviewing its experts."""
