"""What a step calls and reads, found from its bytecode without running it."""
