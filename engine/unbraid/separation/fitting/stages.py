"""The stages that a body goes through in ICA."""

import math
from collections.abc import Callable, Generator

from unbraid.data.arrays import Array
from unbraid.dynamics.driver import Stage
from unbraid.dynamics.potential import Potential
from unbraid.dynamics.settling_body import SettlingBody
from unbraid.separation.methods.frame import ALL_THE_DATA
from unbraid.separation.models.likelihood import Likelihood
from unbraid.separation.potentials.kurtosis import Kurtosis
from unbraid.separation.potentials.log_cosh import LogCosh
from unbraid.separation.whitening.blocks import Blocks

Contrast = Callable[[Blocks], Potential]
CONTRASTS: dict[str, Contrast] = {"auto": LogCosh, "logcosh": LogCosh, "kurtosis": Kurtosis}

_THINNING = 4
_FEWEST_SAMPLES = 1500
_FEWEST_SAMPLES_A_CHANNEL = 50
_COARSE_STEPS = 40
_HANDOVER_TOLERANCE = 0.03
_HANDOVER_STEPS = 300
_REFINEMENT_STEPS = 60
_COARSE_TOLERANCE = 0.4  # of the sampling error of the gradient


def coarse_to_fine(
    blocks: Blocks, contrast: Contrast, start: Array, tolerance: float | None
) -> Generator[Stage, None, SettlingBody]:
    """Settle roughly on ever denser samples of the data, then on all of it. Without a tolerance, well enough
    for a refinement to take over.
    """
    levels = [blocks]
    while levels[-1].samples >= _THINNING * max(_FEWEST_SAMPLES, _FEWEST_SAMPLES_A_CHANNEL * blocks.channels):
        levels.append(levels[-1].every(_THINNING))
    body = SettlingBody(contrast(levels[-1]), start)
    while len(levels) > 1:
        name = f"1/{_THINNING ** (len(levels) - 1)} of the data"
        yield Stage(name, body, _COARSE_TOLERANCE / math.sqrt(levels.pop().samples), _COARSE_STEPS)
        body.enter(contrast(levels[-1]))
    if tolerance is None:
        yield Stage(ALL_THE_DATA, body, _HANDOVER_TOLERANCE / math.sqrt(blocks.samples), _HANDOVER_STEPS)
    else:
        yield Stage(ALL_THE_DATA, body, tolerance)
    return body


def refinement(body: SettlingBody, frame: Array, likelihood: Likelihood, tolerance: float | None) -> Stage:
    """Carry on under the source models, by default until what is left is lost in the sampling error."""
    body.enter(likelihood, frame)
    name = "refinement" if likelihood.free else "source model"
    if tolerance is not None:
        return Stage(name, body, tolerance)
    error = 1 / math.sqrt(min(model.samples for model in likelihood.models))
    accuracy = max(model.accuracy for model in likelihood.models)
    return Stage(name, body, accuracy * error, _REFINEMENT_STEPS, enough=error / 2)
