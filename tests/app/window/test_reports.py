import base64
import io
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from PIL import Image
from PySide6.QtCore import QSizeF
from PySide6.QtPdf import QPdfDocument

import unbraid
from signals import laplace_sources, mix, worst_match
from unbraid_app.main import main
from unbraid_app.report import save_report
from unbraid_app.window.plots.saving import FigureSettings, render_plot, save_plot
from unbraid_app.window.widgets.export_dialog import ExportChoice, ExportDialog

MARKUP = "<b id=mark>&amp;"
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync
--disable-component-update --allow-file-access-from-files --autoplay-policy=no-user-gesture-required
--mute-audio --enable-logging=stderr"""
PROBE = """<iframe src="report.html"></iframe><script>
onload = async () => {
  const page = frames[0].document, players = [...page.querySelectorAll("audio")];
  for (const player of players) await player.play();
  await new Promise(done => players.at(-1).addEventListener("timeupdate", done));
  console.log("FOUND" + JSON.stringify({
    seconds: players.map(each => each.duration),
    widths: [...page.images].map(each => each.naturalWidth),
    marked: page.querySelectorAll("#mark").length,
    named: page.body.innerText.includes(MARKUP),
  }) + "END");
  close();
};
onunhandledrejection = event => { console.log("FOUND" + JSON.stringify(String(event.reason)) + "END"); close(); };
</script>""".replace("MARKUP", json.dumps(MARKUP))


def embedded(path, kind):
    found = re.findall(f'"data:{kind};base64,([^"]*)"', path.read_text("utf-8"))
    return [io.BytesIO(base64.b64decode(each)) for each in found]


def test_export_saves_a_report_whose_sounds_are_the_sources(separated, settle, tmp_path, truth):
    separated.export.trigger()
    dialog = separated.findChild(ExportDialog)
    dialog.folder.line.setText(str(tmp_path / "out"))
    dialog.form.fill("width", "wide")
    dialog.accept()
    assert dialog.isVisible()
    dialog.form.show_settings(FigureSettings(width=127, height=50.8, dpi=300))
    dialog.report.setChecked(True)
    dialog.accept()
    settle()
    assert {Image.open(path).size for path in (tmp_path / "out" / "plots").iterdir()} == {(1500, 600)}
    page = tmp_path / "out" / "report.html"
    assert "Converged: 3 sources in 3 channels." in page.read_text("utf-8")
    assert "max_steps" in page.read_text("utf-8")
    assert len(embedded(page, "image/png")) == 6
    heard = np.column_stack([soundfile.read(each)[0] for each in embedded(page, "audio/flac")[:3]])
    assert worst_match(truth, heard) > 0.99


def test_a_browser_shows_the_figures_and_plays_the_sounds(recording, tmp_path):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    mixture = replace(unbraid.load(recording), names=[MARKUP, "b", "c"])
    save_report(unbraid.separate(mixture), tmp_path / "report.html")
    (tmp_path / "probe.html").write_text(PROBE)
    flags = FLAGS.split()
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [
        chromium,
        *flags,
        f"--user-data-dir={tmp_path / 'profile'}",
        (tmp_path / "probe.html").as_uri(),
    ]
    log = subprocess.run(command, capture_output=True, text=True, timeout=60).stderr
    found = json.loads(re.search("FOUND(.*)END", log)[1])
    assert found == {"seconds": [3] * 6, "widths": [896] * 2 + [432] * 3, "marked": 0, "named": True}
    assert "Content Security Policy" not in log  # As it would say of anything asked for from outside.


def test_the_command_reports_a_room_and_replaces_no_report_unasked(recording, tmp_path, capsys):
    command = ["separate", str(recording), "-o", str(tmp_path), "--report", "--method", "room", "--quick"]
    (page := tmp_path / "report.html").write_text("mine")
    assert main(command) == 2
    assert page.read_text() == "mine"
    assert not (tmp_path / "model.npz").exists()
    assert main([*command, "--overwrite"]) == 0
    first = soundfile.read(embedded(page, "audio/flac")[0])[0]
    assert np.corrcoef(first, soundfile.read(tmp_path / "source_01.wav")[0])[0, 1] > 0.999


def test_a_report_of_many_channels_stays_small(tmp_path):
    result = unbraid.separate(mix(laplace_sources(140, 2000)), method="pca", n_components=140)
    save_report(result, path := tmp_path / "report.html")
    assert "1 to 16 of 140" in path.read_text("utf-8")
    assert "12 more are in" in path.read_text("utf-8")
    assert path.stat().st_size < 3e6


def test_a_figure_has_its_size_and_units_and_leaves_the_screen_as_it_was(separated, settle, tmp_path):
    view, figure = separated.panels.inputs.view, FigureSettings(width=85, height=50, dpi=600)
    before = view.grab().toImage()
    picture = Image.open(io.BytesIO(render_plot(view, "png", figure)))
    assert picture.size == (2008, 1181)
    assert picture.info["dpi"] == pytest.approx((600, 600), abs=0.1)
    assert picture.getpixel((0, 0)) == picture.getpixel((2007, 1180)) == (255, 255, 255)
    drawing = render_plot(view, "svg", figure).decode()
    assert float(re.search(r'width="([\d.]+)mm"', drawing)[1]) == pytest.approx(85, abs=0.2)
    assert all(words in drawing for words in ("Time (s)", "Amplitude (full scale)"))
    save_plot(view, tmp_path / "figure.pdf", figure)
    document = QPdfDocument()
    document.load(str(tmp_path / "figure.pdf"))
    assert document.pagePointSize(0).toSize() == (QSizeF(85, 50) * 72 / 25.4).toSize()
    assert view.settled
    assert view.grab().toImage() == before
    with pytest.raises(unbraid.InputError, match="too large"):
        render_plot(view, "png", FigureSettings(width=500, height=500, dpi=1200))


def test_a_page_and_plots_go_with_the_results_that_they_show(separated, settle, tmp_path):
    out = tmp_path / "out"
    separated.exporter.export(
        separated.result, separated.traces.plots, ExportChoice(out, "wav", "svg", report=True)
    )
    settle()
    (out / "plots" / "energy.svg").write_text("edited")
    command = ["separate", str(tmp_path / "mix.wav"), "-o", str(out), "--overwrite"]
    for more in ([], ["--report"], []):
        assert main(command + more) == 0
        assert (out / "report.html").exists() == bool(more)
        assert [path.name for path in (out / "plots").iterdir()] == ["energy.svg"]
