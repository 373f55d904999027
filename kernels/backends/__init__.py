"""The three ways to run a rule: simulate, work out exactly, and replay."""
