"""The guided tour. Its steps are data, in one TOML file; no page knows of any step."""
