"""Past frames, for rewinding."""
