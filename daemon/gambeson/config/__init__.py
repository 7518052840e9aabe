"""The settings: what can be set, and how config.toml is read, checked and edited."""
