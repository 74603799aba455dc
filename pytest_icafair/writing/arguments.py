"""Guess from their names which parameters take the count, the seed and so on."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from .feeds import Feed
from .layout import literal
from .parameters import Parameter
from .recipe import Argument

_NUMBER_OF = r"(n|nb|num|number|no)_?(of_?)?"
# For each setting, the names that it may have. The first pattern that matches a name wins.
_NAMES = {
    "n_sources": (
        "n_components|n_sources",
        rf"{_NUMBER_OF}(comp|components?|src|sources?|ics?|outputs?|factors)",
        r"components|out_dim|output_dim|latent_dim",
    ),
    "seed": ("seed", "rng", "random_state", "random_seed|rand_seed|rseed"),
    "max_iter": ("max_iter", r"max_?(num_?|n_?)?(it|iters?|iterations?|steps)|n?_?iter_?max"),
    "w_init": ("w_init", r"w_?0|w_?init(ial)?|init_?w|weights|init|b_?0|initial_(w|guess)"),
}
# In a time-frequency method, "components" are usually those of a spectral model.
_SOURCES_ONLY = rf"{_NUMBER_OF}(src|sources?)"
_ITERATIONS = r".*(iter|epoch|step)s?.*"
_SAMPLE_RATE = r"fs|sr|sfreq|sampl\w*_?(rate|freq\w*)"
_LAGS = r".*((?<!f)lag|tau|delay).*"
# What to give a required parameter, by its name.
_REQUIRED = {
    rf"{_NUMBER_OF}(chan\w*|feat\w*|sens\w*|mics?|inputs?|dims?)|in(put)?_?dim|dim\w*": "len(X)",
    rf"{_NUMBER_OF}(samp\w*|times|obs\w*)": "X.shape[1]",
    r"tol\w*|eps\w*|thresh\w*": "1e-6",
    r"lr|l_?rate|learn\w*|eta|mu": "0.01",
    _SAMPLE_RATE: "1000",
    # Sources differ most at a short lag. Any other name is for a number of lags.
    r"(time_?)?(lag|tau|delay)(_?time)?": "1",
    _LAGS: "10",
    r".*(batch|block).*": "100",
}
_FLAGS = re.compile(r"(return|ret|compute|full)_\w+")
_ANY_COUNT = re.compile(r"[kmndpqr]|rank|order")

# Which optional parameters are given: those that we recognise, none, or also those that are unset.
Extent = Literal["usual", "bare", "eager"]
EXTENTS: tuple[Extent, ...] = get_args(Extent)


def arguments_for(
    parameters: Sequence[Parameter], feed: Feed, extent: Extent, *, of_method: bool = False
) -> list[Argument] | None:
    """None if a required parameter cannot be guessed."""
    arguments = []
    settings = dict(_settings(parameters, feed))
    for parameter in parameters:
        name, setting = parameter.name, settings.get(parameter.name)
        if extent == "bare" and not parameter.is_required:
            continue
        if setting:
            arguments.append(_from_setting(parameter, setting, of_method))
        elif parameter.is_required or _is_needed(parameter, extent):
            expression = _required_value(name, feed)
            if expression is None:
                return None
            arguments.append(Argument(name, expression, of_method=of_method))
        elif parameter.default is False and asks_for_more(name):
            arguments.append(Argument(name, "True", of_method=of_method))
        elif parameter.default is False and name == "whiten" and feed.is_plain:
            # Its own whitening is then tested, and not ours.
            arguments.append(Argument(name, "True", of_method=of_method))
    return arguments


def asks_for_more(name: str) -> bool:
    """Whether a flag of this name makes the target return more."""
    return _FLAGS.fullmatch(name) is not None


def _is_needed(parameter: Parameter, extent: Extent) -> bool:
    """Whether a default only stands in for a value that the caller must give."""
    name = parameter.name.lower()
    if re.fullmatch(rf"{_NUMBER_OF}iter\w*", name) and parameter.default == 0:
        return True
    is_unset = parameter.default is None
    return extent == "eager" and is_unset and bool(re.fullmatch(f"{_LAGS}|{_SAMPLE_RATE}", name))


def _settings(parameters: Sequence[Parameter], feed: Feed) -> Iterator[tuple[str, str]]:
    """Pairs of a parameter's name and its setting, with at most one parameter for each setting."""
    for setting, patterns in _NAMES.items():
        if setting == "n_sources" and feed.problem == "room":
            patterns = (_SOURCES_ONLY,)
        matches = [
            parameter
            for pattern in patterns
            for parameter in parameters
            if re.fullmatch(pattern, parameter.name.lower()) and _suits(parameter, setting, feed)
        ]
        if setting == "n_sources":
            matches += [
                p for p in parameters if p.is_required and _ANY_COUNT.fullmatch(p.name.lower())
            ]
        if matches:
            yield matches[0].name, setting


def _suits(parameter: Parameter, setting: str, feed: Feed) -> bool:
    if setting == "w_init":
        takes_an_array = parameter.default is None or isinstance(parameter.default, str)
        return takes_an_array and feed.wrapper is None
    if setting == "n_sources" and feed.is_whitened:
        return parameter.is_required or parameter.default is not None  # we reduce the channels
    return parameter.is_required or parameter.default is not ...


def _from_setting(parameter: Parameter, setting: str, of_method: bool) -> Argument:
    expression, default = setting, None if parameter.is_required else literal(parameter.default)
    if setting == "seed":
        default = default or "0"
        if parameter.name == "rng":
            expression = "np.random.default_rng(seed)"
    elif setting == "max_iter":
        default = default or "200"
    return Argument(parameter.name, expression, setting, default, of_method)


def _required_value(name: str, feed: Feed) -> str | None:
    if re.fullmatch(_ITERATIONS, name.lower()):
        return str(feed.n_iterations)
    for pattern, expression in _REQUIRED.items():
        if re.fullmatch(pattern, name.lower()):
            return "len(white)" if expression == "len(X)" and feed.is_whitened else expression
    return None
