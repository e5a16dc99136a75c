"""What each page shows, as plain values. No Qt."""
