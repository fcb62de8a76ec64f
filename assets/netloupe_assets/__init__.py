"""Sample networks with their credits, and the page's CSS and JavaScript."""

from functools import cache
from importlib.resources import files


@cache
def page_file(name: str) -> str:
    """The text of a stylesheet or script."""
    return files(__name__).joinpath("page", name).read_text(encoding="utf-8")
