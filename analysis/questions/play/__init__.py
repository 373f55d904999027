"""What good players do with a rule's choices."""
