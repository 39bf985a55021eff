"""The classic trackers, one step a sample with a fixed memory: Oja's rule, OPAST, FAPI and GROUSE.

They share the body's treatment of the mean, gaps and silence, and its ordering of the components, which
leaves their subspace as it is. They have no guard against outliers.
"""

import math
from typing import NamedTuple

import numpy as np

from unbraid.compute.blas import add, assign, dot
from unbraid.compute.jit import inline, kernel
from unbraid.compute.state import scalars
from unbraid.data.arrays import Array
from unbraid.geometry.stiefel import orthonormality_error
from unbraid.tracking.parts import algebra
from unbraid.tracking.parts.algebra import TINY
from unbraid.tracking.parts.cusum import CusumDetector, detect_change, detector_is_valid, new_detector
from unbraid.tracking.parts.initial_estimate import initial_estimate
from unbraid.tracking.parts.projector import (
    Projector,
    fit_sample,
    new_projector,
    powers,
    recentre,
    reconstruct,
)
from unbraid.tracking.trackers.tracker import SubspaceEstimate, Tracked, Tracker

RULES = ("oja", "opast", "fapi", "grouse")
_OJA, _OPAST, _FAPI, _GROUSE = range(len(RULES))
DEFAULT_MEMORY = 500
_SAMPLES_BETWEEN_REPAIRS = 32
_MEAN_MEMORIES = 16


class ClassicState(NamedTuple):
    projector: Projector
    detector: CusumDetector
    covariance: Array
    inverse: Array
    """Z, by which OPAST and FAPI weigh the outputs."""
    vectors: Array
    shift: Array
    moved: Array
    work: Array
    scalars: Array


class ClassicTracker(Tracker):
    state: ClassicState

    def _start(self, rows: Array) -> ClassicState:
        count, memory = self.n_components, self.settings.memory or DEFAULT_MEMORY
        initial = initial_estimate(rows, count, self.settings.minor)
        kind = rows.dtype
        power = float(initial.eigenvalues.sum() + initial.noise_variance * (self.channels - count))
        return ClassicState(
            projector=new_projector(initial, self.settings.minor),
            detector=new_detector(),
            covariance=np.diag(initial.eigenvalues).astype(kind),
            inverse=np.diag(1 / initial.eigenvalues).astype(kind),
            vectors=np.zeros((4, count), kind),
            shift=np.zeros(self.channels, kind),
            moved=np.zeros_like(initial.frame),
            work=np.zeros((5, count, count), kind),
            scalars=scalars(
                rule=RULES.index(self.settings.method), memory=memory, seen=0, power=power, misfit=0.0
            ),
        )

    def _advance(self, rows: Array, tracked: Tracked) -> None:
        _follow(self.state, rows, tracked.outputs, tracked.alarms, tracked.fitted)

    def _read(self) -> SubspaceEstimate:
        projector, now = self.state.projector, self.state.scalars[0]
        eigenvalues = self.state.covariance.diagonal().real
        order = np.argsort(eigenvalues * (1 if self.settings.minor else -1), kind="stable")
        return SubspaceEstimate(
            components=projector.frame[order],
            eigenvalues=eigenvalues[order],
            mean=projector.mean.copy(),
            orthonormality=orthonormality_error(projector.frame.T),
            potential=float(now["misfit"]) / 2,
            memory=float(now["memory"]),
        )

    def _is_valid(self) -> bool:
        return detector_is_valid(self.state.detector)


@kernel
def _follow(state: ClassicState, rows: Array, outputs: Array, alarms: Array, fitted: Array) -> None:
    projector, now, y = state.projector, state.scalars[0], state.projector.y
    for n in range(len(rows)):
        informative = fit_sample(projector, rows[n], outputs[n])
        if len(fitted):
            reconstruct(projector, fitted[n])
        if not informative:
            continue
        misfit, power = powers(projector)
        now.seen += 1
        rate = 1 / min(now.memory, now.seen + _SAMPLES_BETWEEN_REPAIRS)
        now.power += rate * (power - now.power)
        now.misfit += (misfit - now.misfit) / min(now.seen, 8)
        for j in range(len(y)):
            for k in range(len(y)):
                state.covariance[j, k] += rate * (y[j] * np.conj(y[k]) - state.covariance[j, k])
        if now.rule == _OJA:
            _oja(state, rate)
        elif now.rule == _GROUSE:
            _grouse(state, rate)
        else:
            _approximate_projection(state, 1 - 1 / now.memory)
        recentre(projector, 1 / min(_MEAN_MEMORIES * now.memory, now.seen + _SAMPLES_BETWEEN_REPAIRS))
        if now.seen % min(now.memory, _SAMPLES_BETWEEN_REPAIRS) == 0:
            _repair(state)
        alarms[n] = detect_change(state.detector, misfit, power)


@inline
def _step_size(state: ClassicState, rate: float) -> float:
    """A gradient step at which a component of average strength has the chosen memory."""
    inside = TINY
    for j in range(len(state.covariance)):
        inside += state.covariance[j, j].real
    power: float = state.scalars[0].power
    if state.projector.scalars[0].minor:
        return -min(rate * len(state.shift), 0.5) / (power + TINY)
    return rate * len(state.covariance) / inside


@inline
def _oja(state: ClassicState, rate: float) -> None:
    """W <- the orthonormal frame nearest to W + step (x - W y) y^H."""
    projector, step = state.projector, _step_size(state, rate)
    for j in range(len(projector.y)):
        assign(state.moved[j], 1.0, projector.frame[j])
        add(state.moved[j], step * np.conj(projector.y[j]), projector.residual)
    algebra.orthonormalise(projector.frame, state.moved, state.work)


@inline
def _grouse(state: ClassicState, rate: float) -> None:
    """Turn the sample's projection towards the sample along a geodesic, but never past it."""
    projector, y = state.projector, state.projector.y
    inside = math.sqrt(dot(y, y).real) + TINY
    outside = math.sqrt(dot(projector.residual, projector.residual).real) + TINY
    angle = min(_step_size(state, rate) * inside * outside, math.atan2(outside, inside))
    _shift_frame(state, math.sin(angle) / outside, (math.cos(angle) - 1) / inside, y, 1 / inside)


@inline
def _approximate_projection(state: ClassicState, forgetting: float) -> None:
    """OPAST (Abed-Meraim, Chkeif and Hua) or FAPI (Badeau, David and Richard)."""
    y, inverse, count = state.projector.y, state.inverse, len(state.inverse)
    h, g, turned, h_turned = state.vectors[0], state.vectors[1], state.vectors[2], state.vectors[3]
    for j in range(count):
        h[j] = 0
        for k in range(count):
            h[j] += inverse[j, k] * y[k]
    assign(g, 1 / (forgetting + dot(y, h).real), h)
    misfit, reach = dot(state.projector.residual, state.projector.residual).real, dot(g, g).real
    root = math.sqrt(1 + misfit * reach)
    tau = misfit / (root * (root + 1))
    eta = 1 - tau * reach
    if state.scalars[0].rule == _OPAST:
        for j in range(count):
            for k in range(count):
                inverse[j, k] = (inverse[j, k] - g[j] * np.conj(h[k])) / forgetting
    else:
        assign(turned, eta, y)
        add(turned, tau, g)
        for j in range(count):
            h_turned[j] = 0
            for k in range(count):
                h_turned[j] += np.conj(inverse[k, j]) * turned[k]
        along = dot(h_turned, g)
        for j in range(count):
            correction = -along * g[j]
            for k in range(count):
                correction += inverse[j, k] * g[k]
            h[j] = tau / eta * correction
        for j in range(count):
            for k in range(count):
                inverse[j, k] = (
                    inverse[j, k] - g[j] * np.conj(h_turned[k]) + h[j] * np.conj(g[k])
                ) / forgetting
    _shift_frame(state, eta, -tau, g, 1.0)


@inline
def _shift_frame(state: ClassicState, out: float, back: float, along: Array, scale: float) -> None:
    """W <- W + (out x residual + back x W along) (scale x along)^H."""
    frame = state.projector.frame
    assign(state.shift, out, state.projector.residual)
    algebra.combine(state.shift, back, along, frame)
    for j in range(len(frame)):
        add(frame[j], scale * np.conj(along[j]), state.shift)


@inline
def _repair(state: ClassicState) -> None:
    """Order the components, and remove what rounding and gaps have done to W and Z."""
    projector, now, count = state.projector, state.scalars[0], len(state.covariance)
    inside, sign = 0.0, -1.0 if projector.scalars[0].minor else 1.0
    for j in range(count):
        for k in range(j + 1, count):
            cosine, sine = algebra.ordering_turn(state.covariance, j, k, sign)
            algebra.turn_rows(projector.frame, j, k, cosine, sine)
            for matrix in (state.covariance, state.inverse):
                algebra.turn_covariance(matrix, j, k, cosine, sine)
        projector.eigenvalues[j] = state.covariance[j, j].real
        inside += projector.eigenvalues[j]
        assign(state.moved[j], 1.0, projector.frame[j])
    algebra.orthonormalise(projector.frame, state.moved, state.work)
    projector.scalars[0].noise_variance = max(0.0, now.power - inside) / max(1, len(state.shift) - count)
    for j in range(count):
        # Z grows without bound in a direction that the data never takes.
        shrink = math.sqrt(min(1.0, 1e10 / (now.memory * now.power * abs(state.inverse[j, j]) + TINY)))
        for k in range(count):
            state.inverse[j, k] *= shrink
            state.inverse[k, j] *= shrink
            if now.rule == _OPAST:
                state.inverse[k, j] = (state.inverse[k, j] + np.conj(state.inverse[j, k])) / 2
                state.inverse[j, k] = np.conj(state.inverse[k, j])
