"""Charts by name, and the methods paragraph."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from netloupe.core.progress import Progress, reporting
from netloupe.study.catalogue import entry_named
from netloupe.study.methods import Methods, methods_of

if TYPE_CHECKING:
    from netloupe.charts.chart import Chart, Table
    from netloupe.study import Study


@reporting
def chart(study: Study, name: str, *, progress: Progress | None = None, **options: Any) -> Chart | Table:
    """Any of the `chart_names`, as plain data for `save_figure`. Its result is computed if need be.

    The options are those of the chart, and of the method that gives its result.
    """
    return entry_named(name, type(study)).draw(study, **options)


@reporting
def plot(
    study: Study,
    name: str,
    *,
    layer: int | None = None,
    ax: Any = None,
    progress: Progress | None = None,
    **options: Any,
) -> Any:
    """The `chart` as a HoloViews object, or drawn into the matplotlib axes `ax`; see `Result.plot`."""
    return study.chart(name, layer=layer, **options).plot(ax=ax)


@reporting
def methods(
    study: Study,
    analyses: Iterable[str] | None = None,
    *,
    collapse: Mapping[str, Any] | None = None,
    entropy: Mapping[str, Any] | None = None,
    markov: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> Methods:
    """A paper's methods, from this study's settings and results, with the references and their BibTeX.

    `analyses` are some of "collapse", "entropy" and "markov"; by default all three. The keywords of
    those names hold the options of `collapse`, `entropy_trajectory` and `markov_clusters`.
    """
    options = {"collapse": collapse or {}, "entropy": entropy or {}, "markov": markov or {}}
    return methods_of(study, analyses, options)
