"""A chart as SVG, PDF or PNG for a paper, or its numbers as CSV."""

from pathlib import Path

from netloupe import io
from netloupe.charts.chart import Chart, Panels, Table
from netloupe.core.errors import InputError
from netloupe.core.progress import Progress, reporting
from netloupe.core.result import Result

FORMATS = ("pdf", "svg", "png", "gif", "csv")


@reporting
def save_figure(
    figure: Result | Chart | Table | Panels,
    path: str | Path,
    *,
    layer: int = 0,
    progress: Progress | None = None,
) -> None:
    """Write a figure for a paper. Its text stays text in PDF and SVG.

    Parameters
    ----------
    figure
        A result, for its main chart; any chart of `Study.chart`; or a `collapse_figure`.
    path
        A name that ends in .pdf, .svg or .png; in .gif, for an animation of the layers merging; or in .csv,
        for a chart's numbers.
    layer
        The layer to draw, for a picture of one layer at a time.
    progress
        Called as an animation's frames are drawn; raising from it stops the work.

    Examples
    --------
    >>> import netloupe as nl
    >>> study = nl.Study(nl.io.sample("les-miserables"))
    >>> nl.save_figure(study.chart("clustering"), "clustering.pdf")
    """
    content = figure.named_chart() if isinstance(figure, Result) else figure
    if not isinstance(content, Chart | Table | Panels):
        raise InputError(
            f"save_figure takes a result, or a chart such as study.chart('clustering'), not a "
            f"{type(figure).__name__}. For what plot() gives, use holoviews.save."
        )
    io.write_file(path, export_bytes(content, figure_format(path), layer=layer))


def figure_format(path: str | Path) -> str:
    suffix = Path(path).suffix.lower().lstrip(".")
    if suffix not in FORMATS:
        raise InputError(
            f"A figure's name must end in .pdf, .svg, .png, .gif or .csv, and {Path(path).name} does not."
        )
    return suffix


def export_bytes(content: Chart | Table | Panels, suffix: str, *, layer: int = 0) -> bytes:
    """Marks that belong to one layer are drawn for `layer`."""
    if suffix == "csv":
        if isinstance(content, Panels):
            raise InputError("A figure of several panels has no single table. Save each chart as CSV.")
        return io.csv_bytes(content.table() if callable(content.table) else content.table)
    if isinstance(content, Table):
        raise InputError(f"{content.title} is a table. Save it as .csv.")
    if suffix == "gif":
        from netloupe.charts.animation import animation_bytes

        if isinstance(content, Panels):
            raise InputError("A figure of several panels can't be animated.")
        return animation_bytes(content)
    from netloupe.charts.figure import figure_bytes

    return figure_bytes(content, suffix, layer)
