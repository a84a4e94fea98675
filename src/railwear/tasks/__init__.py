"""What the public functions and the commands do."""
