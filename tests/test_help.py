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
    assert "numpy." not in str(inspect.signature(public))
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


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda X: unbraid.separate(X, components=2), "no setting 'components'. Is it n_components"),
        (lambda X: unbraid.separate(X, skip_channels=["T7"]), "skip_channels must be text"),
        (lambda X: unbraid.track(X, minor="no"), "minor must be True or False"),
        (lambda X: unbraid.load("any.csv", span=(0, 5)), "span must be text"),
        (lambda X: unbraid.Mixture(X, names=["a"]), "2 channels need as many names"),
        (lambda X: unbraid.Mixture(X, rate="fast"), "rate must be a number"),
        (lambda X: unbraid.Mixture(X, kind="film"), "kind must be one of"),
        (lambda X: unbraid.mix(X).save("out", stability=True), "save has no setting 'stability'"),
        (lambda X: unbraid.mix(X).save("out", True), "cannot be saved as true"),
        (lambda X: unbraid.stream(X), "named by text or a path, not by list"),
        (lambda X: unbraid.save(X, None), "named by text or a path"),
        (lambda X: unbraid.regress(X, "1", inputs="none"), "named 'none'"),
        (lambda X: unbraid.score(X, X), "the result of a separation"),
    ],
)
def test_an_argument_that_it_does_not_describe_is_refused_by_name(call, cause):
    with pytest.raises(unbraid.InputError, match=cause):
        call([[1.0, 2], [3, 5], [4, 1]])
