"""A request in, a result out: cases, traffic, stability, and rails and wheels that wear over the years."""
