"""The line study: for every curve and straight of a route, the remedy that is worth paying for."""
