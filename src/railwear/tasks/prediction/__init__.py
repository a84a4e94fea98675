"""Wear and life, curve by curve along users' routes."""
