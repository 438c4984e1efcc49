"""A document as PDF, Word, HTML or plain text."""
