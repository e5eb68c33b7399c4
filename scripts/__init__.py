"""Scripts that rebuild committed files."""
