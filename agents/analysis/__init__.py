"""What an answer means: its odds, where it changes, how wrong it is, and why it surprises."""
