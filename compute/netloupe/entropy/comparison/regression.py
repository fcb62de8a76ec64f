"""Predicting link-prediction entropy from compression entropy: the paper's Table 3, with baselines."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from netloupe.charts.chart import Chart, Table
from netloupe.charts.method import charted
from netloupe.core.arrays import Counts, Floats
from netloupe.core.errors import Undefined
from netloupe.core.result import Result
from netloupe.entropy.comparison import regression_drawing as drawing
from netloupe.entropy.comparison.results_table import Corpus
from netloupe.entropy.link_prediction.ranks import Predictor, check_predictor
from netloupe.numerics.uncertainty import error_of_mean, student_quantile

# With fewer networks than this beyond the number of coefficients, a fit is all but exact whatever the data.
SPARE_NETWORKS = 4


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit(Result):
    """One least-squares model. `cross_validated_r2` comes from `held_out`.

    That is each network's residual under a fit to all the others.
    """

    name: str
    terms: tuple[str, ...]
    coefficients: Floats
    p_values: Floats
    predicted: Floats
    held_out: Floats
    r2: float
    adjusted_r2: float
    cross_validated_r2: float
    p_value: float

    def beats(self, other: "Fit") -> bool:
        """Whether it predicts networks left out of the fit better than `other`, by two standard errors."""
        gains = other.held_out**2 - self.held_out**2
        return bool(self.cross_validated_r2 > 0 and gains.mean() > 2 * error_of_mean(gains))

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"term": self.terms, "coefficient": self.coefficients, "p_value": self.p_values})


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Regressions(Result):
    """`models[i]` has L* at the first i + 1 scales, and the F-test compares the last with the first.

    `baselines` have ln⟨k⟩, alone and with L* at full size. All are fitted to the networks at `used`.
    """

    corpus: Corpus
    predictor: Predictor
    used: Counts
    actual: Floats
    models: tuple[Fit, ...]
    baselines: tuple[Fit, ...]
    f_statistic: float
    f_p_value: float

    @property
    def more_scales_help(self) -> bool:
        """Whether all the scales clearly predict new networks better than the full size alone."""
        return self.models[-1].beats(self.models[0])

    @property
    def sentence(self) -> str:
        one, every = self.models[0], self.models[-1]
        answer = "More scales predict better" if self.more_scales_help else "More scales don't clearly help"
        if not max(one.cross_validated_r2, every.cross_validated_r2) > 0:
            answer = "L* does not predict H* in these networks"
        sentence = (
            f"{answer}: cross-validated R² is {one.cross_validated_r2:.2f} with one scale and "
            f"{every.cross_validated_r2:.2f} with all."
        )
        if not self.baselines:
            return sentence
        simple = self.baselines[-1]
        sentence += f" One scale and the mean degree give {simple.cross_validated_r2:.2f}"
        if self.more_scales_help and not every.beats(simple):
            sentence += ", so the extra scales may only stand in for the degree"
        return f"{sentence}."

    def biased_domains(self, model: int = -1) -> dict[str, float]:
        """The domains whose mean residual differs from 0, at 5% over all of them, with that mean."""
        groups = self.predictions(model).groupby("domain")["residual"]
        return {
            str(domain): float(residuals.mean())
            for domain, residuals in groups
            if len(residuals) > 2
            and abs(residuals.mean())
            > student_quantile(len(residuals), 1 - 0.05 / len(groups)) * residuals.sem() + 1e-9
        }

    def coefficients(self) -> pd.DataFrame:
        fits = (*self.models, *self.baselines)
        return (
            pd.concat({fit.name: fit.to_frame() for fit in fits}, names=["model"]).droplevel(1).reset_index()
        )

    def predictions(self, model: int = -1) -> pd.DataFrame:
        """Each network's actual and predicted H*, and their difference, under `models[model]`."""
        predicted = self.models[model].predicted
        return pd.DataFrame(
            {
                "name": np.array(self.corpus.names)[self.used],
                "domain": np.array(self.corpus.domains)[self.used],
                "actual": self.actual,
                "predicted": predicted,
                "residual": self.actual - predicted,
            }
        )

    def to_frame(self) -> pd.DataFrame:
        columns = ("r2", "adjusted_r2", "cross_validated_r2", "p_value")
        return pd.DataFrame(
            {"model": fit.name} | {column: getattr(fit, column) for column in columns}
            for fit in (*self.models, *self.baselines)
        )

    @charted(
        "entropy-regressions",
        "Do more scales predict better?",
        guide="Each model predicts how guessable a network's links are (H*) from how well it compresses "
        "(L*), at one scale, two, and so on. R² is the share of the variation explained. The fitted "
        "R² rises with every term; trust the cross-validated one, which predicts each network from "
        "all the others. The last two models use the mean degree ⟨k⟩, which costs nothing to measure.",
    )
    def chart(self) -> Chart:
        return drawing.scores_chart(self)

    @charted(
        "entropy-predictions",
        "Predicted against actual",
        guide="Each point is a network: its measured H* at full size, and the model's value for it. A "
        "perfect model would put every point on the diagonal.",
    )
    def predictions_chart(self, *, model: int = -1) -> Chart:
        return drawing.predictions_chart(self, model)

    @charted(
        "entropy-residuals",
        "Residuals by domain",
        guide="How far the model misses each network's H*. A box well away from zero is a domain that the "
        "model gets wrong as a whole.",
    )
    def residuals_chart(self, *, model: int = -1) -> Chart:
        return drawing.residuals_chart(self, model)

    @charted(
        "entropy-coefficients",
        "Nested regressions",
        guide="The least-squares coefficients of each model. The F-test asks whether the scales after the "
        "first explain more than chance would. It takes the networks as independent, which snapshots "
        "of one network are not.",
    )
    def coefficients_table(self) -> Table:
        return drawing.coefficients_table(self)


def predictability_regressions(corpus: Corpus, predictor: Predictor = "adamic_adar") -> Regressions:
    """Predict link-prediction entropy at full size from compression entropy at more and more scales.

    Model i is the least-squares fit, over the networks, of::

        H* = b₀ + b₁ L*₁ + … + bᵢ L*ᵢ

    Parameters
    ----------
    corpus
        The trajectories, such as `netloupe.corpus.analyse` returns.
    predictor
        Whose H* is predicted: "adamic_adar" or "jaccard".

    Returns
    -------
    Regressions
        The models and two baselines with the mean degree, each with its fitted and cross-validated R².

    References
    ----------
    "Networks Multiscale Entropy Analysis", Section 4.5 and Table 3.

    Examples
    --------
    >>> import netloupe as nl
    >>> members = nl.corpus.family_members(["cliques", "random", "small_world"], 200, 4)
    >>> fits = nl.entropy.predictability_regressions(nl.corpus.analyse(members, workers=1))
    >>> len(fits.models), fits.models[0].r2 > 0.5
    (5, True)
    """
    check_predictor(predictor)
    if len(corpus.scales) < 2:
        raise Undefined("Comparing models needs at least two scales.")
    compression, actual = corpus.measure("compression"), corpus.measure(predictor)[:, 0]
    degree = 2 * corpus.values["links"][:, 0] / corpus.values["nodes"][:, 0]
    used = np.flatnonzero(np.isfinite(compression).all(axis=1) & np.isfinite(actual) & (degree > 0))
    if len(used) < (needed := len(corpus.scales) + 1 + SPARE_NETWORKS):
        raise Undefined(
            f"Too few networks for a fit: {len(corpus.scales)} scales need at least {needed} with whole "
            f"trajectories, and there are {len(used)}."
        )
    actual = actual[used]
    terms = pd.DataFrame(compression[used], columns=[f"L* {100 * scale:.6g}%" for scale in corpus.scales])
    terms.insert(0, "constant", 1.0)
    if np.ptp(actual) == 0 or np.linalg.matrix_rank(terms) < terms.shape[1]:
        raise Undefined("These networks are too much alike for a fit: some values don't vary independently.")

    nested = [_least_squares(actual, terms.iloc[:, : 2 + extra]) for extra in range(len(corpus.scales))]
    baselines = {}
    if np.ptp(degree[used]) > 0:
        terms["ln mean degree"] = np.log(degree[used])
        baselines["Mean degree"] = _least_squares(actual, terms.iloc[:, [0, -1]])
        baselines["Model 1 + mean degree"] = _least_squares(actual, terms.iloc[:, [0, 1, -1]])
    f_statistic, f_p_value, _ = nested[-1].compare_f_test(nested[0])
    return Regressions(
        corpus=corpus,
        predictor=predictor,
        used=used,
        actual=actual,
        models=tuple(_summary(f"Model {number}", fit) for number, fit in enumerate(nested, 1)),
        baselines=tuple(_summary(name, fit) for name, fit in baselines.items()),
        f_statistic=float(f_statistic),
        f_p_value=float(f_p_value),
    )


def _least_squares(actual: Floats, terms: pd.DataFrame) -> Any:
    from statsmodels.regression.linear_model import OLS

    return OLS(actual, terms).fit()


def _summary(name: str, fit: Any) -> Fit:
    # Leaving a point out divides its residual by 1 − leverage, so nothing needs fitting again.
    freedom = 1 - np.einsum("ij,ji->i", fit.model.exog, fit.model.pinv_wexog)
    held_out = fit.resid.to_numpy() / np.where(freedom > 1e-9, freedom, np.nan)
    return Fit(
        name=name,
        terms=tuple(fit.params.index),
        coefficients=fit.params.to_numpy(),
        p_values=fit.pvalues.to_numpy(),
        predicted=fit.fittedvalues.to_numpy(),
        held_out=held_out,
        r2=float(fit.rsquared),
        adjusted_r2=float(fit.rsquared_adj),
        cross_validated_r2=float(1 - held_out @ held_out / fit.centered_tss),
        p_value=float(fit.f_pvalue),
    )
