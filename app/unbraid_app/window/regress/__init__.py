"""The Regress task."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from unbraid.data.progress import Job
from unbraid_app.window.tab import FileKind, Tab


@dataclass(frozen=True)
class RegressDemo:
    title: str
    description: str


FORECASTS = RegressDemo("Three forecasts", "Each is the best for a season. Watch the blend follow them.")
RACE = RegressDemo("A race of three rules", "GG, EG and SG learn one blend, held to the same steady error.")


def _claims(paths: Sequence[Path]) -> Job[bool]:
    from unbraid.regression.purpose import are_for_regression

    return (yield from are_for_regression(paths))


REGRESS = Tab(
    title="Regress",
    invitation="Drop a table, spectra or two sounds here",
    hint="A table: predict one column from the others, or blend forecasts.\n"
    "Known spectra with mixtures or a multi-band image: find each one's share.\n"
    "A reference and a microphone recording: remove the echo or the noise.",
    demos=[FORECASTS, RACE],
    page="unbraid_app.window.regress.page:RegressPage",
    icon="regress",
    declines=(
        FileKind.RECORDING,
        FileKind.STILLS,
        FileKind.FRAMES,
        FileKind.SILENT_VIDEO,
        FileKind.SEPARATION_MODEL,
    ),
    tasks=("regress", "proportions", "cancel", "race"),
    claims=_claims,
)
