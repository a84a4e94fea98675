"""Fitting the wear coefficient to wear that was measured in track."""
