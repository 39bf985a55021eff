"""The probability simplex with the Fisher metric, under which sqrt(p) lies on a sphere. All work in place."""

import math

from unbraid.compute.blas import total
from unbraid.compute.jit import inline, kernel, subroutine, template
from unbraid.data.arrays import Array

_ROUNDING = 4e-16
_MOST_ITERATIONS = 200


@kernel
def nearest(p: Array, x: Array, y: float, q: Array, _metric: Array) -> bool:
    """Set `q` to the point with <x, q> = y that is nearest `p`. False if there is none."""
    return _nearby(p, x, y, q) or _anywhere(p, x, y, q)


@template
def _nearby(p: Array, x: Array, y: float, q: Array) -> bool:
    """The usual case, a short way to go, which needs no bracket. False if this is not that case.

    With w = x - y, q is proportional to p / (1 + u w)^2, and Newton's method finds the u with <w, q> = 0.
    """
    u = _rough_tilt(p, x, y)
    for _ in range(4):
        excess, slope, far = 0.0, 0.0, 0.0
        for i in range(len(p)):
            w = x[i] - y
            inverse = 1 / (1 + u * w)
            term = p[i] * w * inverse * inverse
            excess, slope = excess + term, slope + term * (w * inverse)
            far += 0.0 if u * w > -0.6 else 1.0
        if far:
            break
        step = excess / (2 * slope)
        u += step
        if step * excess < 2e-12 * (u * slope) * u + 1e-30:  # What is left is about the step's square.
            for i in range(len(p)):
                q[i] = p[i] / (1 + u * (x[i] - y)) ** 2
            normalise(q)
            return True
    return False


@inline
def _rough_tilt(p: Array, x: Array, y: float) -> float:
    """That u as a series in the moments of w, which is good while u is small."""
    m1, m2, m3, m4, m5 = 0.0, 0.0, 0.0, 0.0, 0.0
    for i in range(len(p)):
        w = x[i] - y
        first, square = p[i] * w, w * w
        m1, m2, m3 = m1 + first, m2 + first * w, m3 + first * square
        m4, m5 = m4 + first * w * square, m5 + first * square * square
    unit = 0.5 / m2
    a, b, c, d = m1 * unit, 3 * m3 * unit, 4 * m4 * unit, 5 * m5 * unit
    return float(a * (1 + a * (b + a * (2 * b * b - c + a * (5 * b * (b * b - c) + d)))))


@template
def _anywhere(p: Array, x: Array, y: float, q: Array) -> bool:
    size = len(p)
    low, high = x[0], x[0]
    for i in range(size):
        low = x[i] if x[i] < low else low
        high = x[i] if x[i] > high else high
    slack = size * _ROUNDING * max(abs(low), abs(high))
    if not low - slack <= y <= high + slack:
        return False
    y = min(max(y, low), high)
    excess, low_mass, high_mass = 0.0, 0.0, 0.0
    for i in range(size):
        excess += p[i] * (x[i] - y)
        low_mass += p[i] * (x[i] == low)
        high_mass += p[i] * (x[i] == high)
    if low == high or excess == 0:
        for i in range(size):
            q[i] = p[i]
        return True

    # Mass has to move towards the entries at one end of x.
    end, mass = (low, low_mass) if excess > 0 else (high, high_mass)
    if y == end:
        for i in range(size):
            q[i] = 0.0 if x[i] != end else p[i] / mass if mass > 0 else 1.0
    elif mass > 0 or not _revive(p, x, y, end, q):
        root, unit = _root(p, x, y, end, mass), 1 / (y - end)
        for i in range(size):
            inverse = 1 / (root + (1 - root) * ((x[i] - end) * unit))
            q[i] = p[i] * inverse * inverse if p[i] > 0 else 0.0
    normalise(q)
    return True


@inline
def _revive(p: Array, x: Array, y: float, end: float, q: Array) -> bool:
    """Where the end has no mass and the other entries cannot reach y well enough, give it some."""
    left_over, count = 0.0, 0
    for i in range(len(p)):
        q[i] = p[i] * ((y - end) / (x[i] - end)) ** 2 if p[i] > 0 else 0.0
        left_over += q[i] * (x[i] - y) / (y - end)
        count += x[i] == end
    for i in range(len(p)):
        if x[i] == end:
            q[i] = left_over / count
    return left_over >= 0


@inline
def _root(p: Array, x: Array, y: float, end: float, mass: float) -> float:
    """Solve sum p z / d^2 = 0 for s in (0, 1], with z = (x - y)/(y - end) and d = s + (1 - s)(z + 1).

    Newton's method, kept within a bracket, runs on the difference of the inverse square roots of the
    positive and the negative terms, which is nearly linear in s.
    """
    s, low, high, unit = 1.0, 0.0, 1.0, 1 / (y - end)
    for iteration in range(_MOST_ITERATIONS):
        plus, minus, plus_slope, minus_slope = 0.0, 0.0, 0.0, 0.0
        for i in range(len(p)):
            z = (x[i] - y) * unit
            inverse = 1 / (s + (1 - s) * ((x[i] - end) * unit))
            term = p[i] * inverse * z * inverse
            slope = term * z * inverse
            plus += term if term > 0 else 0.0
            minus += -term if term < 0 else 0.0
            plus_slope += slope if term > 0 else 0.0
            minus_slope += slope if term < 0 else 0.0
        if abs(plus - minus) <= 1e-14 * (plus + minus):
            break
        if iteration == 0:
            low = min(math.sqrt(mass / plus), 1.0)
        low, high = (low, s) if plus > minus else (s, high)
        up, down = math.sqrt(plus), math.sqrt(minus)
        step = (up - down) / (minus_slope / minus * up + plus_slope / plus * down)
        if step != 0 and low <= s - step <= high and s - step > 0:
            s -= step
            if abs(step) <= 1e-6 * s:  # The error that is left is about the square of this.
                break
        else:
            s = math.sqrt(low) * math.sqrt(high) if low > 0 else high / 2
        if high - low <= 1e-14 * s:
            break
    return s


@kernel
def angle(p: Array, q: Array) -> float:
    """Between sqrt(p) and sqrt(q), which is half the Fisher distance. The chord keeps small ones accurate."""
    chord = 0.0
    for i in range(len(p)):
        chord += (math.sqrt(p[i]) - math.sqrt(q[i])) ** 2
    return 2 * math.asin(math.sqrt(chord) / 2)


@kernel
def geodesic(p: Array, q: Array, fraction: float) -> None:
    """Move `p` that fraction, from 0 to 1, of the way to `q`."""
    cosine, mass = 0.0, 0.0
    for i in range(len(p)):
        cosine += math.sqrt(p[i] * q[i])
        mass += p[i]
    stay, go = _sine_ratio(1 - fraction, cosine), _sine_ratio(fraction, cosine)
    # Rounding must not pile up in the sum.
    scale = 1 / (stay * stay * mass + go * go + 2 * stay * go * cosine)
    for i in range(len(p)):
        p[i] = scale * (stay * stay * p[i] + go * go * q[i] + 2 * stay * go * math.sqrt(p[i] * q[i]))


@inline
def _sine_ratio(share: float, cosine: float) -> float:
    """sin(share theta) / sin(theta). Its series in 1 - cos(theta) is quicker, and is sound at theta = 0."""
    if cosine < 0.95:
        theta = math.acos(cosine)
        return math.sin(share * theta) / math.sin(theta)
    ratio = 1.0
    for k in range(9, 0, -1):
        ratio = 1 + ratio * ((k * k - share * share) * (1 / (k * (2 * k + 1))) * (1 - cosine))
    return share * ratio


@inline
def normalise(p: Array) -> None:
    scale = 1 / total(p)
    for i in range(len(p)):
        p[i] *= scale


@subroutine
def project(point: Array) -> None:
    """Move `point` to the simplex by the shortest straight line (Michelot's method)."""
    top = point[0]
    for i in range(len(point)):
        top = point[i] if point[i] > top else top
    for i in range(len(point)):
        point[i] -= top
    level, kept = -1.0, math.inf
    while True:
        mass, count = 0.0, 0.0
        for i in range(len(point)):
            mass += point[i] if point[i] > level else 0.0
            count += 1.0 if point[i] > level else 0.0
        if not 0 < count < kept:
            break
        level, kept = (mass - 1) / count, count
    for i in range(len(point)):
        point[i] = point[i] - level if point[i] > level else 0.0
