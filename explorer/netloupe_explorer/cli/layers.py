"""`netloupe renormalize`, `collapse` and `flow`."""

from typing import Annotated, Any

import typer

from netloupe_explorer.cli.common import command
from netloupe_explorer.cli.output import Out
from netloupe_explorer.cli.source import StudyArg


@command()
def renormalize(
    study: StudyArg,
    out: Out,
    curves: Annotated[
        bool, typer.Option("--curves", help="Also give each layer's curves and congruency.")
    ] = False,
) -> None:
    """Merge neighbours on the S¹ circle, layer after layer."""
    layers = study.layers(progress=out.progress)
    measured = study.curves(progress=out.progress)
    table = layers.to_frame().assign(mean_clustering=[layer.mean_clustering for layer in measured.layers])
    beta = layers.embeddings[0].beta
    tables = {"layers": table}
    sentences = []
    if curves:
        laws = study.congruency(progress=out.progress)
        tables |= {"curves": measured.to_frame(), "congruency": laws.to_frame()}
        sentences.append(laws.sentence)
    out.show(
        {"r": layers.r, "beta": beta, **tables, "left_out": layers.left_out},
        f"{len(layers)} layers, with r = {layers.r} and β = {beta:.3g}.",
        *tables.values(),
        *sentences,
        *layers.left_out,
    )


@command()
def collapse(
    study: StudyArg,
    out: Out,
    draws: Annotated[int, typer.Option(help="Draws of each null; 19 or more.")] = 19,
) -> None:
    """Test whether the layers' curves collapse better than those of two nulls."""
    result = study.collapse(draws=draws, progress=out.progress)
    names = ("verdict", "beats_nulls", "collapses", "distance", "sentence", "draws", "left_out")
    summary, by_layer = result.summary(), result.to_frame()
    out.show(
        {name: getattr(result, name) for name in names} | {"curves": summary, "layers": by_layer},
        result.sentence,
        summary,
        by_layer,
        *result.left_out,
    )


@command()
def flow(
    study: StudyArg,
    out: Out,
    maps: Annotated[bool, typer.Option("--maps", help="Also follow generated networks over (γ, β).")] = False,
) -> None:
    """Follow degree, clustering, communities, link lengths, ln Z and spectra through the layers."""
    degrees = study.degree_flow(progress=out.progress)
    results: dict[str, Any] = {
        "layers": degrees,
        "communities": study.community_flow(progress=out.progress),
        "link_lengths": study.link_lengths(progress=out.progress),
        "partition_function": study.partition_function(progress=out.progress),
        "spectra": study.spectra(progress=out.progress),
    }
    if maps:
        results["maps"] = study.phase_maps(progress=out.progress)
    tables = {name: result.to_frame() for name, result in results.items()}
    numbers = {
        name: getattr(degrees, name)
        for name in ("beta", "phase", "measured_nu", "finite_size_nu", "predicted_nu")
    }
    power_law = degrees.power_law
    left_out = study.layers().left_out
    out.show(
        {
            "gamma": power_law.gamma,
            "power_law_fits": power_law.fits,
            **numbers,
            **tables,
            "left_out": left_out,
        },
        power_law.sentence,
        degrees.phase_sentence,
        *(block for name, result in results.items() for block in (result.sentence, tables[name])),
        *left_out,
    )
