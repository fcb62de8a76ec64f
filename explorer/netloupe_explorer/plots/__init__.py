"""Result in, chart out. The page, the report and the exports share these."""
