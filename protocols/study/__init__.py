"""The study folder: records, their store, packs and merging."""
