from PySide6.QtWidgets import QApplication

from unbraid import InputError
from unbraid_app.main import main


def failing(message):
    yield from ()
    raise ZeroDivisionError(message)


def test_a_fault_is_logged_and_can_be_copied_and_the_work_stays(shell, separated, settle, error_log):
    outcome = separated.result
    separated.loader.start(failing("in <b>%s</b> \udcff\nsecond line"))
    settle()
    assert "ZeroDivisionError: in <b>%s</b>" in shell.status.problem.text()
    assert "second line" not in shell.status.problem.text()
    assert shell.status.copy_details.isVisible()
    shell.status.copy_details.click()
    for details in (QApplication.clipboard().text(), error_log.read_text("utf-8")):
        assert all(words in details for words in ("Unbraid 0.", "in failing", "second line"))
    assert separated.result is outcome
    assert separated.export.isEnabled()

    shell.status.show_error(InputError("a.wav: empty."))
    assert not shell.status.copy_details.isVisible()
    assert "a.wav" not in error_log.read_text("utf-8")


def test_a_log_that_cannot_be_written_does_not_hide_the_error(shell, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr("unbraid_app.error_log.log_path", lambda: tmp_path / "file" / "unbraid.log")
    shell.status.show_error(KeyError("lost"))
    shell.status.copy_details.click()
    assert "KeyError: 'lost'" in QApplication.clipboard().text()


def test_the_command_line_logs_a_fault_and_says_where(monkeypatch, capsys, error_log):
    monkeypatch.setattr(
        "unbraid_app.cli.task_command.TaskCommand.run", lambda *_: next(failing("from a command"))
    )
    assert main(["mix", "a.wav", "-o", "out"]) == 1
    assert str(error_log) in capsys.readouterr().err
    assert "from a command" in error_log.read_text("utf-8")


def test_a_fault_that_a_batch_carries_on_after_is_logged(monkeypatch, recording, tmp_path, error_log):
    monkeypatch.setattr("unbraid.batches.work._bring_up_to_date", lambda *_: failing("in a batch"))
    assert main(["batch", str(recording.parent), "-o", str(tmp_path / "out")]) != 0
    assert "ZeroDivisionError: in a batch" in error_log.read_text("utf-8")
