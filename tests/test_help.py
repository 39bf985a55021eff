"""What `help` shows for each public name."""

import doctest
import inspect
import re

import pytest

import unbraid

each_name = pytest.mark.parametrize("name", unbraid.__all__)


@each_name
def test_every_parameter_is_named_and_described(name):
    public = getattr(unbraid, name)
    if name == "InputError":
        return
    text, parameters = inspect.getdoc(public), inspect.signature(public).parameters.values()
    described = {
        word for line in re.findall(r"^(\S.*?)(?: :.*)?$", text, re.M) for word in re.split(r"[*, ]+", line)
    }
    assert re.search(r"^(Parameters|Attributes)\n-+$", text, re.M)
    assert "{settings}" not in text
    assert [each.name for each in parameters if each.name not in described and each.name[0] != "_"] == []
    assert name == "batch" or all(each.kind != each.VAR_KEYWORD for each in parameters)


@each_name
def test_its_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(inspect.getdoc(getattr(unbraid, name)), {}, name, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert attempted
    assert not failed
