from unbraid_app.window.widgets.batch_dialog import BatchDialog


def test_the_window_runs_a_batch_with_the_pages_settings(shell, separated, settle, recording, tmp_path):
    (tmp_path / "bad.wav").write_bytes(b"no sound")
    separated.form.fill("n_components", "2")
    shell.opening.open_with(shell.host.tab.openers[0])
    dialog = separated.findChild(BatchDialog)
    assert dialog.folder.path == tmp_path
    dialog.output.line.setText(str(tmp_path / "out"))
    dialog.run.click()
    settle()
    shown = [[dialog.table.item(row, column).text() for column in (0, 1, 4)] for row in range(2)]
    assert shown[0][:2] == ["bad.wav", "failed"]
    assert "cannot be read as sound" in shown[0][2]
    assert shown[1] == ["mix.wav", "done", "Converged: 2 sources in 3 channels."]
    assert "1 done and 1 failed." in dialog.note.text()
    assert (tmp_path / "out" / "mix_wav" / "source_02.wav").exists()


def test_from_the_cleaning_view_a_batch_cleans(separated, settle, tmp_path):
    separated.cleaning.set_open(True)
    separated.open_batch()
    dialog = separated.findChild(BatchDialog)
    dialog.output.line.setText(str(tmp_path / "out"))
    dialog.options.fill("remove", "2")
    dialog.run.click()
    settle()
    assert dialog.table.item(0, 4).text() == "Of 3 components, these were removed: 2."
    assert (tmp_path / "out" / "mix_wav" / "cleaned.wav").exists()
