"""Searching a rule's numbers: refine where the answer may lie, race what is left, and confirm on fresh dice."""
