"""What a new project starts with, as TOML files."""
