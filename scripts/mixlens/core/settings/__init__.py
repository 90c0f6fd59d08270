"""Settings, with their types and defaults. A job imports only the groups that it reads."""
