"""The `blastodds` command."""
