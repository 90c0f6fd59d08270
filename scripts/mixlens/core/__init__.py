"""What every other part speaks in: columns, features, settings and findings."""
