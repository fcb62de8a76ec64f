"""The analyses of many networks, connected lazily and cached, as `Study` does for one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from netloupe import entropy, io, markov
from netloupe.cache.cache import Cache
from netloupe.cache.jobs import run_shared
from netloupe.cache.keys import Call
from netloupe.core.errors import InputError, Undefined
from netloupe.core.network import Network
from netloupe.core.progress import Progress, part, reporting, stage
from netloupe.corpus.batch import analyse
from netloupe.corpus.collection import Gatherable, collect
from netloupe.io.messages import Style, keyword_style
from netloupe.study import Settings, Study

if TYPE_CHECKING:
    from netloupe.collapse import Collapse
    from netloupe.entropy.link_prediction.ranks import Predictor

MOST_REASONS, MOST_NAMED = 3, 12


class CollectionStudy:
    """Many networks, compared by their entropy trajectories, their Rényi spectra or their curves.

    Each network's results are cached apart, so adding a network computes only that one.

    Parameters
    ----------
    sources
        Whatever `collect` takes: files, folders, archives, members, or a dict of networks by name.
    seed : int
        Starts every random draw.
    reading : dict, optional
        Options of `read`, for every file.
    cache : Cache, optional
        By default, the one that the dashboard and the command line use.
    style : callable, optional
        How messages name an option of `read` and its value; by default as a Python keyword.

    Examples
    --------
    >>> import netloupe as nl
    >>> study = nl.corpus.CollectionStudy(nl.corpus.sample_members(["karate", "les-miserables"]))
    >>> study.distances().shape
    (2, 2)
    """

    def __init__(
        self,
        sources: Gatherable | Iterable[Gatherable] = (),
        *,
        seed: int = 0,
        reading: Mapping[str, Any] | None = None,
        cache: Cache | None = None,
        style: Style = keyword_style,
    ) -> None:
        self.collection = collect(sources)
        self.seed = Settings(seed=seed).seed
        self.reading = dict(reading or {})
        self.cache = cache or Cache()
        self.style = style
        self._measured: dict[str, entropy.Corpus] = {}

    @reporting
    def networks(self, *, strict: bool = False, progress: Progress | None = None) -> dict[str, Network]:
        """The members that can be read, by name. With `strict`, one that can't raises its error."""
        return self.collection.networks(strict=strict, **self.reading)

    @reporting
    def unreadable(self, *, progress: Progress | None = None) -> dict[str, str]:
        """Why each of the other members can't be read, by name."""
        return self.collection.unreadable(style=self.style, **self.reading)

    @reporting
    def left_out(self, *, progress: Progress | None = None) -> tuple[str, ...]:
        """Sentences that name what `spectra`, and all that follows from them, must go without."""
        reasons = list(self.unreadable().items())
        unread = [
            f"{name} is left out: {reason.removeprefix(name + ': ')}"
            for name, reason in reasons[:MOST_REASONS]
        ]
        if others := [name for name, _ in reasons[MOST_REASONS:]]:
            unread.append(f"Also left out, as unreadable: {_listed(others)}.")
        saved = [
            f"{table.name} is left out: it holds results, and no networks."
            for table in self.collection.results
        ]
        return (*unread, *saved)

    @reporting
    def guessed(self, *, progress: Progress | None = None) -> tuple[str, ...]:
        """Sentences that name the files whose code page was guessed, so that their names may be wrong."""
        guesses = self.collection.guesses(**self.reading)
        others = [f"The same goes for {_listed([guess.file for guess in guesses[1:]])}."] * (len(guesses) > 1)
        return (*(guess.worded(self.style) for guess in guesses[:1]), *others)

    @reporting
    def trajectories(
        self,
        *,
        executor: Executor | None = None,
        workers: int | None = 1,
        progress: Progress | None = None,
        **options: Any,
    ) -> entropy.Corpus:
        """Every network's entropy trajectory. All the arguments are those of `analyse`."""
        key = repr(sorted(options.items()))

        measure = partial(
            analyse,
            self.collection,
            **options,
            seed=self.seed,
            reading=self.reading,
            executor=executor,
            workers=workers,
            cache=self.cache,
            style=self.style,
        )
        if key not in self._measured:
            # Only another thread can be waiting for the same batch. A pool needs Ctrl+C, so it runs here.
            pooled = executor is not None or workers != 1
            self._measured[key] = measure() if pooled else run_shared((self, key), measure)
        return self._measured[key]

    @reporting
    def clusters(
        self, k: int = 3, *, progress: Progress | None = None, **options: Any
    ) -> entropy.TrajectoryClusters:
        """The `trajectories`, which take the options, in `k` groups."""
        corpus = self._some_trajectories(options)
        return self.cache.run(Call(entropy.trajectory_clusters, corpus, k, seed=self.seed))

    @reporting
    def regressions(
        self, predictor: Predictor = "adamic_adar", *, progress: Progress | None = None, **options: Any
    ) -> entropy.Regressions:
        """How well the `trajectories`, which take the options, predict link-prediction entropy."""
        corpus = self._some_trajectories(options)
        return self.cache.run(Call(entropy.predictability_regressions, corpus, predictor))

    @reporting
    def spectra(self, *, progress: Progress | None = None, **options: Any) -> dict[str, markov.Spectra]:
        """Each readable network's spectra, by name. The options are those of `Study.renyi_spectra`."""
        with stage(0, 0.2):
            networks = self.networks()
        if not networks:
            raise Undefined(" ".join(["There are no networks to compare.", *self.left_out()]))
        with stage(0.2, 1):
            return dict(zip(networks, self._spectra_of(list(networks.values()), options), strict=True))

    @reporting
    def meta_network(
        self, *, references: bool = True, progress: Progress | None = None, **options: Any
    ) -> markov.MetaNetwork:
        """The network of networks, from the `spectra`, which take the options."""
        with stage(0, 0.8):
            spectra = self.spectra(**options)
        with stage(0.8, 1):
            return self.cache.run(Call(markov.meta_network, spectra, references=references, seed=self.seed))

    @reporting
    def distances(self, *, progress: Progress | None = None, **options: Any) -> pd.DataFrame:
        """The square table of distances between the `spectra`, which take the options."""
        return self.meta_network(references=False, **options).to_frame()

    @reporting
    def collapse(
        self, *, disparity: float | None = None, draws: int | None = None, progress: Progress | None = None
    ) -> Collapse:
        """`curve_collapse` of the readable networks, as snapshots or parcellations of one system.

        `disparity` first thins those that have weights, as it does in a `Study`.
        """
        from netloupe.collapse.draws import tested

        with stage(0, 0.1):
            networks = self.networks()
            if len(networks) < 2:
                raise Undefined(" ".join(["The collapse test needs two networks or more.", *self.left_out()]))
            studies = {
                name: self._study(network, disparity=disparity if network.weighted else None)
                for name, network in networks.items()
            }
            thinned = {name: study.thinned_network() for name, study in studies.items()}
        with stage(0.1, 1):
            return tested(thinned, draws, self.seed, next(iter(studies.values())).step)

    @reporting
    def snapshots(
        self,
        *,
        time: str | None = None,
        window: float | str | None = None,
        strict: bool = False,
        progress: Progress | None = None,
    ) -> markov.Snapshots:
        """The networks in order or, if there is just one file, its links cut into windows by their `time`.

        The notes name what is left out or guessed. With `strict`, a file that can't be read raises its error.
        """
        members = self.collection.members
        if len(members) == 1 and not isinstance(file := members[0].content, Network):
            options: dict[str, Any] = self.reading | ({"time": time} if time else {})
            links = io.read_timed_links(file, **options)
            windows = markov.time_windows(links, window)
            return replace(
                windows, notes=(*windows.notes, *(guess.worded(self.style) for guess in links.guesses))
            )
        if time or window:
            raise InputError("A time column and a window are for a single edge list with times.")
        snapshots = markov.file_sequence(self.networks(strict=strict))
        return replace(snapshots, notes=(*snapshots.notes, *self.left_out(), *self.guessed()))

    @reporting
    def change(
        self, snapshots: markov.Snapshots | None = None, *, progress: Progress | None = None, **options: Any
    ) -> markov.Change:
        """The change from each of the `snapshots` to the next. The options are those of `spectra`."""
        with stage(0, 0.2):
            snapshots = self.snapshots() if snapshots is None else snapshots
        with stage(0.2, 0.9):
            spectra = self._spectra_of(snapshots.networks, options)
        with stage(0.9, 1):
            change = markov.change_over_time(spectra, times=snapshots.times, labels=snapshots.labels)
        return replace(change, unit=snapshots.unit, notes=snapshots.notes)

    @reporting
    def node_changes(
        self,
        change: markov.Change | None = None,
        step: int | None = None,
        count: int = 10,
        *,
        progress: Progress | None = None,
    ) -> markov.NodeChanges:
        """The `count` nodes that changed most in one step of the `change`, by default its sharpest."""
        change = self.change() if change is None else change
        return self.cache.run(Call(markov.node_changes, change.around(step), count))

    def _some_trajectories(self, options: dict[str, Any]) -> entropy.Corpus:
        corpus = self.trajectories(**options)
        if not len(corpus):
            name, reason = next(iter(corpus.failures.items()))
            raise Undefined(f"No network could be measured. {name}: {reason}")
        return corpus

    def _study(self, network: Network, **settings: Any) -> Study:
        return Study(network, seed=self.seed, cache=self.cache, **settings)

    def _spectra_of(self, networks: Sequence[Network], options: dict[str, Any]) -> list[markov.Spectra]:
        spectra = []
        for place, network in enumerate(networks):
            with part(place, len(networks)):
                spectra.append(self._study(network).renyi_spectra(**options))
        return spectra


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:MOST_NAMED]) + f" and {len(names) - MOST_NAMED:,} more" * (
        len(names) > MOST_NAMED
    )
