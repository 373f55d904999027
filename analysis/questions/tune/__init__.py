"""The setting of several numbers that meets several goals, with the least change to the rule."""
