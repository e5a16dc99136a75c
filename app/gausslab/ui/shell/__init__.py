"""The window itself: its state, its worker, its menus and its document."""
