"""Run this file as a script to write options/keywords.py again after an option has changed."""

import inspect
from pathlib import Path
from typing import Unpack

from assoc_magic.options import MiningOptions, ReadOptions, keywords
from assoc_magic.options.calls import lists_options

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


def test_a_class_lists_its_own_options_too():
    @lists_options
    class Model:
        """A model."""

        def __init__(self, data, exclude=(), **reading: Unpack[keywords.ReadKeywords]): ...

    assert list(inspect.signature(Model).parameters) == ["data", "exclude", *READING]
    assert "\nexclude : one, or a list\n    remove this item" in Model.__doc__


if __name__ == "__main__":
    Path(keywords.__file__).write_text(generated(), encoding="utf-8")
