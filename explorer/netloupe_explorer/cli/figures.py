"""`netloupe plot`, `charts` and `methods`."""

import contextlib
import json
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from netloupe_explorer.cli.common import command, fail
from netloupe_explorer.cli.markov_compare import collection_study
from netloupe_explorer.cli.output import Out
from netloupe_explorer.cli.source import OpenerArg, StudyArg

if TYPE_CHECKING:
    from netloupe.charts.chart import Panels, Table
    from netloupe.study import Study

COLLAPSE = "collapse"


@command()
def plot(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Networks, projects or samples.")],
    name: Annotated[
        str, typer.Argument(help="collapse, disc, entropy, markov, or another from `netloupe charts`.")
    ],
    opener: OpenerArg,
    out: Out,
    output: Annotated[
        Path, typer.Option("--output", "-o", help=".pdf, .svg or .png; .gif for the layers merging; .csv.")
    ],
    layer: Annotated[int | None, typer.Option(help="The layer to draw or analyse.  [default: 0]")] = None,
    width: Annotated[
        str, typer.Option(help="Of a figure with panels: single (89 mm), double (183 mm), or millimetres.")
    ] = "double",
    titles: Annotated[
        list[str] | None, typer.Option("--title", help="A network's title; give one for each FILE.")
    ] = None,
    choices: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="An option of the chart, such as k=5."),
    ] = None,
) -> None:
    """Write a figure. Several files give a row or a panel for each."""
    from netloupe.charts.chart import Chart
    from netloupe.core.progress import part, reporting_to
    from netloupe.corpus.study import CollectionStudy
    from netloupe.figures.collapse import collapse_figure
    from netloupe.figures.panels import checked_width, side_by_side
    from netloupe.figures.saving import figure_format, save_figure
    from netloupe.study import Study
    from netloupe.study.catalogue import entry_named

    figure_format(output)
    millimetres = checked_width(_value(width))
    options = _options(choices or [])
    if titles and len(titles) != len(files):
        fail(f"There are {len(titles)} titles for {len(files)} files. Give one for each, or none.")
    entry = None if name == COLLAPSE else entry_named(name, Study, CollectionStudy, also=(COLLAPSE,))
    figure: Chart | Table | Panels
    with reporting_to(out.progress):
        if entry is None:
            if unknown := sorted(options.keys() - {"depth"}) + ["layer"] * (layer is not None):
                fail(f"The collapse figure has no option {unknown[0]!r}. --set depth=3 ends it at layer 3.")
            figure = collapse_figure(_studies(files, titles, opener), width=millimetres, **options)
        elif entry.kind is CollectionStudy:
            collection = collection_study(files, opener.reading, opener.settings.get("seed", 0))
            collection.networks(strict=True)
            figure = entry.draw(collection, **{"layer": layer} | options)
        else:
            charts = {}
            for done, (title, study) in enumerate(_studies(files, titles, opener).items()):
                with part(done, len(files)):
                    charts[title] = entry.draw(study, **{"layer": layer} | options)
            figure = side_by_side(charts, millimetres) if len(files) > 1 else charts[title]
            if titles and isinstance(figure, Chart):
                figure = figure.titled(title)
        save_figure(figure, output)
    out.show({"output": str(output), "bytes": output.stat().st_size}, f"Wrote {output}.")


@command()
def charts(out: Out) -> None:
    """List the charts that `netloupe plot` can write."""
    import pandas as pd

    from netloupe.corpus.study import CollectionStudy
    from netloupe.study import Study
    from netloupe.study.catalogue import entries

    rows = [(COLLAPSE, "Curve collapse, a row for each network", "any", "depth")]
    for kind, networks in (Study, "any"), (CollectionStudy, "several"):
        rows += [(each.name, each.chart.title, networks, ", ".join(each.options)) for each in entries(kind)]
    table = pd.DataFrame(rows, columns=["name", "title", "networks", "options"])
    lines = (
        f"{row.name:<28}{row.title}{' (several networks)' * (row.networks != 'any')}"
        for row in table.itertuples()
    )
    out.show({"charts": table}, *lines)


@command()
def methods(
    study: StudyArg,
    out: Out,
    only: Annotated[
        list[str] | None, typer.Option(help="collapse, entropy or markov; may be repeated.  [default: all]")
    ] = None,
    bibtex_output: Annotated[
        Path | None, typer.Option("--bibtex", metavar="FILE", help="Also write the references here.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write the text here.")] = None,
) -> None:
    """Write a paper's methods from the settings and results, with the references and their BibTeX."""
    from netloupe import io

    text = study.methods(only or None, progress=out.progress)
    if bibtex_output:
        io.write_file(bibtex_output, f"{text.bibtex}\n".encode())
    if output:
        io.write_file(output, f"{text}\n".encode())
    shown = text.wrapped(shutil.get_terminal_size().columns) if sys.stdout.isatty() else text
    out.show(
        {
            "text": "\n\n".join(text.paragraphs),
            "references": list(map(str, text.references)),
            "bibtex": text.bibtex,
        },
        f"Wrote {output}." if output else shown,
    )


def _studies(files: list[Path], titles: list[str] | None, opener: OpenerArg) -> dict[str, "Study"]:
    from netloupe.project.workspace import unused_title

    studies: dict[str, Study] = {}
    for place, file in enumerate(files):
        start = opener.open(file)
        title = titles[place] if titles else start.file.stem if start.file else start.title
        studies[unused_title(title, set(studies))] = start.source
    return studies


def _options(choices: list[str]) -> dict[str, Any]:
    for choice in choices:
        if "=" not in choice:
            fail(f"--set takes NAME=VALUE, not {choice!r}.")
    pairs = (choice.split("=", 1) for choice in choices)
    return {name.strip().replace("-", "_"): _value(value) for name, value in pairs}


def _value(text: str) -> Any:
    """A number, true, false or a list, as JSON writes them. Anything else is text."""
    with contextlib.suppress(ValueError):
        return json.loads(text.lower() if text.lower() in ("true", "false") else text)
    return text
