"""The study and how it is conducted."""
