"""A study of any numbers of a case or its vehicle, against any measure of a passage or an evolution."""
