"""What opens over the picture, and takes the keys until it is closed."""
