"""What is simulated or fitted, by subject."""
