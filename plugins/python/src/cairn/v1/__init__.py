"""The wire contract, generated from proto/cairn/v1."""
