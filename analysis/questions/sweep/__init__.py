"""A rule's odds over ranges of its numbers."""
