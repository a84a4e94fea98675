"""Users' files as text, tables and YAML, and safe writing."""
