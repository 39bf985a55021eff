"""The rigid-body tracker: a frame with momentum, which therefore does not lag a steadily turning subspace.

Every few samples the body takes one step of unit time. Its potential U is half the mean squared residual
of those samples (for a minor subspace, of their outputs), and F = -dU/dW. For each component,

    pull = F / inertia        V <- (1 - friction) V + kick x pull        W <- W + V + gain x pull

so its mass is inertia / kick, and K is the sum of mass x |V|^2 / 2. The last term damps it without
dragging on steady motion. The frame is then made orthonormal, and V is carried to it.
"""

import math
from typing import NamedTuple

import numpy as np

from unbraid.compute.blas import assign, clear, dot
from unbraid.compute.jit import kernel, template
from unbraid.compute.state import scalars
from unbraid.data.arrays import Array
from unbraid.geometry.stiefel import orthonormality_error
from unbraid.tracking.parts import algebra
from unbraid.tracking.parts.algebra import TINY
from unbraid.tracking.parts.covariance_bank import CovarianceBank, new_covariance_bank, update_covariances
from unbraid.tracking.parts.cusum import CusumDetector, detect_change, detector_is_valid, new_detector
from unbraid.tracking.parts.gain_bank import GainBank, new_gain_bank, reset_gain_bank, step_gain_bank
from unbraid.tracking.parts.initial_estimate import initial_estimate
from unbraid.tracking.parts.projector import (
    Projector,
    fit_sample,
    new_projector,
    powers,
    recentre,
    reconstruct,
    reject_outliers,
)
from unbraid.tracking.trackers.tracker import SubspaceEstimate, Tracked, Tracker

_LEAST_STRIDE = 8
_MEAN_MEMORIES = 16
"""The mean is slower than the covariance by this much, so that it takes nothing from a sound."""
_FIRST_STEPS = 16
"""For so long after a change, the memory simply grows with the samples seen."""
_MOST_STEPS_UNORDERED = 64


class RigidState(NamedTuple):
    projector: Projector
    detector: CusumDetector
    gain_bank: GainBank
    covariance_bank: CovarianceBank
    velocity: Array
    inertia: Array
    outputs: Array
    """The outputs of the coming step's samples."""
    weighted_outputs: Array
    """Their conjugates, weighted. The force is their product with `residuals`."""
    residuals: Array
    latest: Array
    """The lower triangle of the weighted sum of y y^H over those samples."""
    force: Array
    work: Array
    scalars: Array


class RigidTracker(Tracker):
    state: RigidState

    def _start(self, rows: Array) -> RigidState:
        count, minor, memory = self.n_components, self.settings.minor, self.settings.memory
        initial = initial_estimate(rows, count, minor)
        frame, stride = initial.frame, max(_LEAST_STRIDE, count)
        gain = stride / memory if memory else None
        return RigidState(
            projector=new_projector(initial, minor),
            detector=new_detector(),
            gain_bank=new_gain_bank(frame, gain),
            covariance_bank=new_covariance_bank(initial.eigenvalues, frame.dtype, gain),
            velocity=np.zeros_like(frame),
            inertia=np.full(count, initial.noise_variance * self.channels if minor else initial.eigenvalues),
            outputs=np.zeros((count, stride), frame.dtype),
            weighted_outputs=np.zeros((count, stride), frame.dtype),
            residuals=np.zeros((stride, self.channels), frame.dtype),
            force=np.zeros_like(frame),
            latest=np.zeros((count, count), frame.dtype),
            work=np.zeros((5, count, count), frame.dtype),
            scalars=scalars(
                stride=stride,
                filled=0,
                unordered=0,
                weights=0.0,
                used=0.0,
                outside=0.0,
                mean_rate=1 / len(rows),
                kinetic=0.0,
                potential=0.0,
            ),
        )

    def _advance(self, rows: Array, tracked: Tracked) -> None:
        _follow(self.state, rows, tracked.outputs, tracked.alarms, tracked.fitted)

    def _read(self) -> SubspaceEstimate:
        body = self.state
        projector, now = body.projector, body.scalars[0]
        # The frame stands for the middle of the coming step, and the estimate for the latest sample.
        ahead = projector.frame + body.velocity * ((now["filled"] - 0.5) / now["stride"] - 0.5)
        spread, axes = np.linalg.eigh(ahead @ ahead.conj().T)
        order = np.argsort(projector.eigenvalues * (1 if self.settings.minor else -1), kind="stable")
        return SubspaceEstimate(
            components=((axes / np.sqrt(spread)) @ axes.conj().T)[order] @ ahead,
            eigenvalues=projector.eigenvalues[order],
            mean=projector.mean.copy(),
            orthonormality=orthonormality_error(projector.frame.T),
            kinetic=float(now["kinetic"]),
            potential=float(now["potential"]),
            memory=float(now["stride"] / body.gain_bank.tunings["gain"][body.gain_bank.chosen].mean()),
        )

    def _is_valid(self) -> bool:
        gain_bank, covariance_bank = self.state.gain_bank, self.state.covariance_bank
        now = self.state.scalars[0]
        return (
            detector_is_valid(self.state.detector)
            and 0 <= now["filled"] < now["stride"] == len(self.state.residuals)
            and set(gain_bank.chosen) <= set(range(len(gain_bank.tunings)))
            and covariance_bank.scalars[0]["chosen"] in range(len(covariance_bank.rates))
        )


@kernel
def _follow(body: RigidState, rows: Array, outputs: Array, alarms: Array, fitted: Array) -> None:
    projector, now = body.projector, body.scalars[0]
    y, count = projector.y, len(projector.y)
    # A sample counts for less once its misfit is this many times the usual. Few dimensions vary more.
    tolerance = 12 + 24 / max(1, count if projector.scalars[0].minor else len(projector.x) - count)
    for n in range(len(rows)):
        informative = fit_sample(projector, rows[n], outputs[n])
        if informative and not reject_outliers(projector):
            informative = False
            body.detector.scalars[0].rejected += 1
        if len(fitted):
            reconstruct(projector, fitted[n])
        if not informative:
            continue
        misfit, power = powers(projector)
        limit = tolerance * body.detector.scalars[0].usual_misfit
        weight = (limit / misfit) ** 2 if misfit > limit else 1.0
        filled = now.filled
        for j in range(count):
            body.outputs[j, filled], body.weighted_outputs[j, filled] = y[j], weight * np.conj(y[j])
        assign(body.residuals[filled], 1.0, projector.residual)
        recentre(projector, weight * now.mean_rate)
        now.outside += weight * (power - misfit if projector.scalars[0].minor else misfit)
        now.weights += weight
        now.used += weight * projector.scalars[0].used
        now.filled += 1
        if now.filled == now.stride:
            _step(body)
        alarms[n] = detect_change(body.detector, misfit, power)
        if alarms[n]:
            _start_afresh(body)


@template
def _step(body: RigidState) -> None:
    projector, gain_bank, now = body.projector, body.gain_bank, body.scalars[0]
    frame, minor, count = projector.frame, projector.scalars[0].minor, len(projector.frame)
    share, weights, averaging = 1 / now.stride, now.weights + TINY, body.covariance_bank.scalars[0]
    # Of the most that it can be, an average direction feels only so much of a minor subspace's curvature.
    firmness = min(1.0, 2 / max(1, frame.shape[1] - count)) if minor else 1.0
    inside, outside = 0.0, share * now.outside
    for j in range(count):
        for k in range(j + 1):
            total = frame.dtype.type(0)
            for n in range(body.weighted_outputs.shape[1]):
                total += body.outputs[j, n] * body.weighted_outputs[k, n]
            body.latest[j, k] = total
        inside += share * body.latest[j, j].real
    now.potential, now.kinetic = (inside if minor else outside) / 2, 0.0

    for j in range(count):
        tuning = gain_bank.tunings[gain_bank.chosen[j]]
        gain, kick, friction = tuning.gain, tuning.kick, tuning.friction
        # The curvature of U is the output's power; for a minor subspace, at most the power outside it.
        curvature = outside / 2 if minor else share * body.latest[j, j].real * now.used / weights
        body.inertia[j] += (gain if averaging.age else 1.0) * (curvature - body.inertia[j])
        inertia = body.inertia[j] + 1e-12 * (inside + outside) + TINY
        pull, velocity = body.force[j], body.velocity[j]
        clear(pull)
        scale = (-share if minor else share) / inertia
        algebra.combine(pull, scale, body.weighted_outputs[j], body.residuals)
        length = math.sqrt(dot(pull, pull).real)
        if gain * length > 1:
            assign(pull, 1 / (gain * length), pull)
        step_gain_bank(gain_bank, j, pull, velocity, curvature / inertia * firmness)
        for i in range(len(pull)):
            velocity[i] += kick * pull[i] - friction * velocity[i]
            pull[i] = frame[j, i] + velocity[i] + gain * pull[i]
        now.kinetic += inertia / kick * dot(velocity, velocity).real / 2

    algebra.orthonormalise(frame, body.force, body.work)
    for j in range(count):
        algebra.project(body.work[0, 0], frame, body.velocity[j])
        algebra.combine(body.velocity[j], -1.0, body.work[0, 0], frame)
        for k in range(j + 1):
            body.latest[j, k] *= 1 / weights
    update_covariances(body.covariance_bank, body.latest, projector.eigenvalues)
    rate, age = averaging.rate, averaging.age
    if age <= _FIRST_STEPS:
        reset_gain_bank(gain_bank, 3 / (age + 2))
    noise = now.outside / (now.used + TINY) / max(1, frame.shape[1] - count)
    projector.scalars[0].noise_variance += max(rate, 1 / 64) * (noise - projector.scalars[0].noise_variance)
    now.mean_rate = share * max(rate / _MEAN_MEMORIES, 1 / (age + 4))
    now.unordered += 1
    if now.unordered >= min(_MOST_STEPS_UNORDERED, 0.125 / rate):
        _order(body)
    now.filled, now.weights, now.used, now.outside = 0, 0.0, 0.0, 0.0


@template
def _order(body: RigidState) -> None:
    """Turn the frame within its own span, by one Jacobi sweep, until its outputs are uncorrelated."""
    projector, covariances = body.projector, body.covariance_bank.covariances
    covariance = covariances[body.covariance_bank.scalars[0].chosen]
    sign = -1.0 if projector.scalars[0].minor else 1.0
    for j in range(len(covariance)):
        for k in range(j + 1, len(covariance)):
            cosine, sine = algebra.ordering_turn(covariance, j, k, sign)
            algebra.turn_rows(projector.frame, j, k, cosine, sine)
            algebra.turn_rows(body.velocity, j, k, cosine, sine)
            algebra.turn_rows(body.gain_bank.offsets, j, k, cosine, sine)
            algebra.turn_rows(body.gain_bank.velocity_offsets, j, k, cosine, sine)
            for n in range(len(covariances)):
                algebra.turn_covariance(covariances[n], j, k, cosine, sine)
            traded = algebra.squared(sine) * (body.inertia[k] - body.inertia[j])
            body.inertia[j] += traded
            body.inertia[k] -= traded
        projector.eigenvalues[j] = covariance[j, j].real
    body.scalars[0].unordered = 0


@template
def _start_afresh(body: RigidState) -> None:
    """After an abrupt change, neither the velocity, the inertia nor the memory is worth keeping."""
    reset_gain_bank(body.gain_bank, 1.0)
    body.covariance_bank.scalars[0].age = 0
    for j in range(len(body.velocity)):
        clear(body.velocity[j])
