"""The protocol, the feedback sheets and the report: one content model, rendered as PDF, Word or HTML."""
