"""Sample networks with their credits, and the page's CSS and JavaScript."""
