"""Whether a log of games played is within a rule's luck: bad dice, or a bad model?"""
