"""Run this file as a script to write options/keywords.py again after an option has changed."""

import inspect
import pydoc
from operator import attrgetter
from pathlib import Path

import jedi
import pytest

import assoc_magic as am
from assoc_magic.options import OPTIONS, MiningOptions, ReadOptions, keywords

READING, MINING = ReadOptions.table(), MiningOptions.table()
POSITIONAL = ["min_support", "min_confidence"]


def typed_dict(name, bases, doc, options):
    def kind(option):
        if option.choices:
            return "Literal[{}] | None".format(", ".join(f'"{c}"' for c in option.choices))
        return "Any" if option.metavar else "bool | None"

    fields = "".join(f"\n    {option.name}: {kind(option)}" for option in options)
    return f'class {name}({bases}, total=False):\n    """{doc}"""\n{fields}'.rstrip() + "\n"


def generated():
    thresholds = [MINING[name] for name in POSITIONAL]
    others = [option for option in MINING.values() if option not in thresholds]
    parts = [
        '"""The options as keywords, for editors. Written by tests/notebook/test_keywords.py."""\n'
        "\nfrom typing import Any, Literal, TypedDict\n",
        typed_dict("ReadKeywords", "TypedDict", "Of read and parse.", READING.values()),
        typed_dict("_Choices", "TypedDict", "The mining options that need their names.", others),
        typed_dict("MiningKeywords", "_Choices", "Of refine.", thresholds),
        typed_dict("RunKeywords", "_Choices, ReadKeywords", "Of fpgrowth and apriori.", []),
    ]
    return "\n\n".join(parts)


def test_the_keywords_are_in_step_with_the_options():
    assert Path(keywords.__file__).read_text(encoding="utf-8") == generated()


@pytest.mark.parametrize(
    ("call", "options"),
    [
        ("fpgrowth", READING | MINING),
        ("apriori", READING | MINING),
        ("read", READING),
        ("parse", READING),
        ("Result.refine", MINING),
        ("Recommender", [*READING, "exclude"]),
    ],
)
def test_help_and_editors_show_every_option(call, options, tmp_path, monkeypatch):
    monkeypatch.setattr(jedi.settings, "cache_directory", str(tmp_path))
    found = attrgetter(call)(am)
    page = pydoc.render_doc(found, renderer=pydoc.plaintext)
    assert set(options) <= set(inspect.signature(found).parameters)
    assert all(OPTIONS[name].help[:20] in page for name in options)
    project, environment = jedi.Project(Path(am.__file__).parents[1]), jedi.InterpreterEnvironment()
    source = f"import assoc_magic as am\nam.{call}(data, "
    in_editor = jedi.Script(source, project=project, environment=environment).complete()
    in_jupyter = jedi.Interpreter(f"am.{call}(data, ", [{"am": am}]).complete()
    for completions in (in_editor, in_jupyter):
        assert {f"{name}=" for name in options} <= {each.name for each in completions}


def test_an_option_in_the_wrong_place_is_told_where_it_belongs():
    with pytest.raises(am.AssocError, match="reading option: give it with the source"):
        am.fpgrowth([["a"]]).refine(sep=",")
    with pytest.raises(am.AssocError, match="mining option: pass it to fpgrowth"):
        am.read([["a"]], min_support=2)
    with pytest.raises(am.AssocError, match="Did you mean 'customer'"):
        am.fpgrowth([["a"]], custmer="who")


if __name__ == "__main__":
    Path(keywords.__file__).write_text(generated(), encoding="utf-8")
