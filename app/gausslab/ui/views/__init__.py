"""Views: which experiments to run, which controls to offer, and what to draw. They hold no widgets."""
