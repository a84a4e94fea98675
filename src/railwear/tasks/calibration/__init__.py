"""Fitting the two scales of the wear law to wear that was measured in track."""
