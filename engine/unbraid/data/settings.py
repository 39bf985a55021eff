"""Settings are declared once, as fields of a record. The form, the flags and the checks follow from them."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import Field, dataclass, field, fields
from functools import cache, wraps
from inspect import Parameter
from numbers import Integral, Real
from operator import attrgetter
from random import SystemRandom
from typing import Any, Literal, Self, TypeVar, get_args, get_origin, get_type_hints

from unbraid.data.errors import InputError, InputTypeError
from unbraid.data.state import from_fields

Documented = TypeVar("Documented", bound=Callable[..., Any])


@dataclass(frozen=True)
class Setting:
    """One field of a settings record, as a form or a command line needs to know it."""

    name: str
    type: Any
    default: Any
    """A default of None means that the value is chosen from the data, or that the feature is off."""
    choices: tuple[str, ...]
    label: str
    help: str
    flag: str
    advanced: bool
    limits: tuple[float, float] | None
    metavar: str
    """Stands for the value in `--help`. By default it follows from the type."""

    @property
    def doc(self) -> str:
        """Its entry among the parameters of a NumPy-style docstring."""
        kind = f"{{{', '.join(map(repr, self.choices))}}}" if self.choices else self.type.__name__
        default = "optional" if self.default is None else f"default={self.default!r}"
        text = textwrap.fill(self.help, 96, initial_indent="    ", subsequent_indent="    ")
        return f"{self.name} : {kind}, {default}\n{text}"

    def check(self, value: Any) -> None:
        """Raise `InputError` unless `value` is allowed."""
        if value is self.default:
            return
        if self.choices and value not in self.choices:
            raise InputError(f"{self.name} must be one of {', '.join(self.choices)}, not {value!r}.")
        if self.type is str and not isinstance(value, str):
            raise InputError(f"{self.name} must be text, as it is typed after {self.flag}, not {value!r}.")
        if self.type is bool and value not in (True, False):
            raise InputError(f"{self.name} must be True or False, not {value!r}.")
        if self.limits:
            low, high = self.limits
            number, noun = (Integral, "a whole number") if self.type is int else (Real, "a number")
            is_number = isinstance(value, number)
            if not (is_number and low <= value <= high):
                raise InputError(f"{self.name} must be {noun} from {low:,} to {high:,}, not {value!r}.")


def setting(
    default: Any,
    *,
    help: str,
    label: str = "",
    flag: str = "",
    advanced: bool = False,
    limits: tuple[float, float] | None = None,
    metavar: str = "",
) -> Any:
    """Declare a field of a `SettingsRecord`. By default its label and its flag follow from its name."""
    words = {"label": label, "help": help, "flag": flag, "metavar": metavar}
    return field(default=default, metadata=words | {"advanced": advanced, "limits": limits})


def seed_setting(help: str, advanced: bool = True) -> Any:
    """Declare a record's `random_state`."""
    return setting(0, label="Seed", flag="--seed", advanced=advanced, limits=(0, 2**31 - 1), help=help)


@dataclass(frozen=True)
class SettingsRecord:
    """Base of each task's settings. Values are checked on construction."""

    def __post_init__(self) -> None:
        if getattr(self, "random_state", 0) is None:  # Drawn here, so that reports record the seed.
            object.__setattr__(self, "random_state", SystemRandom().getrandbits(31))
        for declared in self.declared():
            declared.check(getattr(self, declared.name))

    def check_use(self, name_of: Callable[[Setting], str] = attrgetter("name")) -> None:
        """Raise `InputError` if values that are each allowed make no run together."""

    @property
    def changed(self) -> dict[str, Any]:
        """The values that are not the defaults."""
        values = ((each, getattr(self, each.name)) for each in self.declared())
        return {each.name: value for each, value in values if value != each.default}

    @classmethod
    def taken_from(cls, keywords: dict[str, Any]) -> Self:
        """Those of the keywords that it declares, which are removed from them."""
        return cls(**{each.name: keywords.pop(each.name) for each in cls.declared() if each.name in keywords})

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> Self:
        """From saved ones: a setting that is no longer declared is ignored, and a new one has its default."""
        made: Self = from_fields(cls, dict(values))
        return made

    @classmethod
    @cache
    def declared(cls) -> tuple[Setting, ...]:
        hints = get_type_hints(cls)
        return tuple(_declared(item, hints[item.name]) for item in fields(cls))


def takes_settings(*records: type[SettingsRecord], rest: bool = False) -> Callable[[Documented], Documented]:
    """Have `help` show the declared settings of a function or a class.

    In the signature they take the place of `**settings`. In the docstring they take that of a line
    `{settings}`, unless it describes them itself. Without `**settings`, only those in the signature count.
    With `rest`, `**settings` stays, for others that depend on the call.
    """

    def document(target: Documented) -> Documented:
        text, declared = (
            inspect.cleandoc(target.__doc__ or ""),
            [each for record in records for each in record.declared()],
        )
        keywords = [Parameter(each.name, Parameter.KEYWORD_ONLY, default=each.default) for each in declared]
        target = with_keywords(target, keywords, rest)
        docs = {each.name: each.doc for each in declared if not re.search(f"^{each.name} :", text, re.M)}
        wanted = (name for name in inspect.signature(target).parameters if name in docs)
        target.__doc__ = text.replace("{settings}", "\n".join(docs[name] for name in wanted))
        return target

    return document


def with_keywords(function: Any, keywords: Iterable[Parameter], rest: bool = False) -> Any:
    """With these in place of its `**` parameter, if it has one. Unless that is to `rest`, others are refused."""
    signature = inspect.signature(function)
    *own, last = signature.parameters.values()
    if last.kind != last.VAR_KEYWORD:
        return function
    own += [
        each.replace(kind=each.KEYWORD_ONLY) for each in keywords if each.name not in signature.parameters
    ]
    names = {each.name for each in own}

    @wraps(function)
    def checked(*arguments: Any, **given: Any) -> Any:
        for name in () if rest else given.keys() - names:
            from difflib import get_close_matches  # Slow enough for `--help` to feel.

            hint = "".join(f" Is it {each}?" for each in get_close_matches(name, names, 1))
            raise InputTypeError(f"{function.__name__} has no setting {name!r}.{hint}")
        return function(*arguments, **given)

    checked.__signature__ = signature.replace(parameters=own + [last] * rest)  # type: ignore[attr-defined]
    return checked


def _declared(item: Field[Any], hint: Any) -> Setting:
    hint = get_args(hint)[0] if type(None) in get_args(hint) else hint
    kind, choices = (str, get_args(hint)) if get_origin(hint) is Literal else (hint, ())
    given = dict(item.metadata)
    given["label"] = given["label"] or item.name.replace("_", " ").capitalize()
    given["flag"] = given["flag"] or f"--{item.name.replace('_', '-')}"
    return Setting(item.name, kind, item.default, choices, **given)
