"""Settings as one frozen value: declared, validated, saved and opened."""
