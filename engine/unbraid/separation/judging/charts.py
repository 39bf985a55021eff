"""The charts of a fit, for its report."""

from collections.abc import Sequence

import numpy as np

from unbraid.data.arrays import Array
from unbraid.dynamics.snapshot import Snapshot
from unbraid.views.energies import Energies
from unbraid.views.figures import Chart


def charts_of(trace: Sequence[Snapshot], eigenvalues: Array) -> list[Chart]:
    energies = Energies()
    energies.extend(trace)
    steps, curves = energies.curves()
    errors = np.array([[each.orthonormality for each in trace]])
    directions, variances = np.arange(len(eigenvalues)) + 1, eigenvalues[np.newaxis]
    return [
        Chart("Energy", steps, curves, ("K", "U - U*", "H"), "Step", "Energy (no unit)"),
        Chart("Orthonormality", steps, errors, (), "Step", "Error ‖WᵀW - I‖", log=True),
        Chart("Eigenvalues", directions, variances, (), "Direction", "Variance", log=True),
    ]
