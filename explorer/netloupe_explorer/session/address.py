"""What is on show, as a URL's query string and back."""

import contextlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode

from netloupe.core.errors import InputError
from netloupe.project.columns import hashable
from netloupe.project.workspace import usual_settings
from netloupe.study import Settings, Study
from netloupe_explorer.session.saved_view import SHARED_VIEWS, USUAL_VIEW, Options, written_options
from netloupe_explorer.session.state import State

TEXTS = ("tab", "colour_by")


def query_string(state: State) -> str:
    """The network, the tab, the layer and whatever is not at its default.

    A network that is no sample goes by its key, which means nothing in another visitor's workspace.
    """
    source = {"sample": state.sample} if state.sample else {"network": state.entry.key}
    values = state.study.settings.differences(usual_settings(state.sample))
    values |= {f"{key}.{name}": value for key, own in state.options.items() for name, value in own.items()}
    view = {name: getattr(state, name) for name in ("layer", *TEXTS)}
    view |= {"theme": "dark"} if state.look.dark else {}
    return urlencode(source | view | {name: _written(value) for name, value in values.items()}, safe=":")


def settings_in(query: Mapping[str, str], study: Study, usual: Settings) -> dict[str, Any]:
    """Every setting: the address's where it suits the study, since addresses are typed, and else `usual`."""
    given = {name: hashable(_read(query[name])) for name in asdict(usual) if name in query}
    study = study.replace(**vars(usual))
    # Some settings are valid only together, so all of them are tried before each by itself.
    for changes in (given, *({name: value} for name, value in given.items())):
        with contextlib.suppress(InputError, TypeError):
            changed = study.replace(**changes)
            if set(changed.settings.groups) - study.network.attributes.keys():
                continue
            study = changed
            if changes is given:
                break
    return dict(vars(study.settings))


def view_in(query: Mapping[str, str], before: Options, *, whole: bool = True) -> dict[str, Any]:
    """For `State.restore`, which checks the values. `before` are the options that the network has.

    What a `whole` address lacks is at its default. An old address takes away nothing that the user wrote.
    """
    kept: Options = {key: {} for key in SHARED_VIEWS} if whole else before
    options = {key: dict(values) for key, values in kept.items()}
    for full_name, text in query.items():
        key, _, name = full_name.rpartition(".")
        if key:
            options.setdefault(key, {})[name] = _read(text)
    typed = written_options(options)
    for key, written in written_options(before).items():
        for name, values in written.items():
            options.setdefault(key, {})[name] = typed[key].get(name, {}) | values
    view = {name: USUAL_VIEW[name] for name in ("tab", "layer")} if whole else {}
    view |= {name: query[name] for name in TEXTS if name in query}
    view |= {"layer": _read(query["layer"])} if "layer" in query else {}
    return view | ({"options": options} if options else {})


def _written(value: object) -> str:
    """JSON, but a word stays bare unless it would then read as something else."""
    return value if isinstance(value, str) and _read(value) == value else json.dumps(value)


def _read(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
