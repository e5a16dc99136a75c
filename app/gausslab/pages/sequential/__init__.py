"""The Sequential tab."""
