"""What is going on. It says what to show in a View, and imports no drawing code."""
