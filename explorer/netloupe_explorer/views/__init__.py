"""One module per tab or panel: widgets and wiring."""
