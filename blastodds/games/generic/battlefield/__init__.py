"""`generic.battle`: two sides, one table, a whole game. `turn.py` has the turn sequence."""
