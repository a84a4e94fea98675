"""Grinding studies: a target, an interval and a way of cutting for the longest rail life."""
