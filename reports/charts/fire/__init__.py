"""A spreading fire: each piece's chance of burning, small maps turn by turn, and one fire replayed."""
