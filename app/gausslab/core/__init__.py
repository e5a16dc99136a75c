"""The mathematics: numpy and scipy only, with no threads, files or Qt."""
