"""What one more and one less of each number are worth."""
