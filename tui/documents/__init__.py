"""The screens for the protocol, the feedback sheets and the report."""
