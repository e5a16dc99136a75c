"""Seeded blocks on a thread pool, merged into snapshots that are ready to draw."""
