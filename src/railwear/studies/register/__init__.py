"""The rails that a line has today: what is on record of them, and the life that they have left."""
