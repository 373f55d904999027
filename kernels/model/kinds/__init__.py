"""The kinds of number that a rule can have."""
