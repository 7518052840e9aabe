"""A table's own variants, from `[variants.NAME]` in config.toml."""
