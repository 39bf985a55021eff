"""How a separation went, in plain words. What is particular to a method comes from that method."""

from collections.abc import Sequence

from unbraid.data.findings import Finding, listing
from unbraid.data.mixture import Mixture
from unbraid.data.verdict import Verdict
from unbraid.dsp.sir import Scores
from unbraid.separation.methods.method import Assessment, Method


def verdict_on(
    found: Assessment, method: type[Method], converged: bool, was_chosen: bool, scores: Scores | None
) -> Verdict:
    mixture, count, noun = found.separator.mixture, found.separator.count, method.noun
    what = f"{count} {noun}{'s' * (count != 1)} in {mixture.channels} channels"
    warnings = [each for each in found.findings if each.code in {"not-converged", *method.warnings}]
    if not converged:
        headline = f"Not converged: {what}, as far as the fit came."
    else:
        headline = f"Converged, but do not rely on it: {what}." if warnings else f"Converged: {what}."
    details = [each.message for each in sorted(found.findings, key=lambda each: each not in warnings)]
    if scores:
        means = f"mean SIR {scores.sir.mean():.1f} dB, mean SDR {scores.sdr.mean():.1f} dB"
        details.insert(0, f"Against the true sources: {means}.")
    is_delayed = any(each.code == "delayed" for each in found.findings)
    if was_chosen and mixture.kind == "sound" and not is_delayed:
        details.append(method.chosen_for_sound)
    if method.models:
        models = (f"{name} ({method.models[name]})" for name in dict.fromkeys(found.models))
        details.append(f"Source model: {listing(models).format(scale=found.scale)}.")
    weak = (found.reliability < method.least_reliability).nonzero()[0] + 1
    if weak.size and not warnings:
        details.append(
            f"The data fixes {noun}s {listing(weak)} only loosely: check their stability before use."
        )
    return Verdict(headline, details + gap_note(mixture, found.findings), trusted=not warnings)


def gap_note(mixture: Mixture, findings: Sequence[Finding]) -> list[str]:
    """What becomes of gaps in the saved sources, if there are any."""
    if all(finding.code != "gaps" for finding in findings):
        return []
    if mixture.picture_shape:
        return ["Gaps in the sources are black in PNG, and stay gaps in TIFF, CSV and NPY."]
    return ["Gaps in the sources are silence in WAV and FLAC, and stay gaps in CSV and NPY."]
