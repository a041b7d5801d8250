import re

import pandas as pd
import pytest
from IPython.utils.capture import capture_output

import assoc_magic as am

BODY = "bread, milk\nbread, beer, eggs\nmilk, beer, cola\nbread, milk, eggs\n"


def run(shell, cell):
    with capture_output() as output:
        outcome = shell.run_cell(cell)
    return outcome, output


def value(shell, cell):
    outcome, output = run(shell, cell)
    assert outcome.success, output.stdout + output.stderr
    return outcome.result


@pytest.mark.parametrize("name", ["fpgrowth", "apriori"])
def test_every_form_equals_the_python_call(shell, name, tmp_path):
    (tmp_path / "my data.csv").write_text(BODY)
    baskets = am.parse(BODY)
    shell.user_ns.update(rows=baskets.to_lists(), baskets=baskets, path="my data.csv", low=0.5)
    wanted = getattr(am, name)(baskets, 0.5, 0.7)
    assert wanted.n_rules == 1
    for cell in [
        f"%%{name} -s 50% -c 0.7\n{BODY}",
        f"%{name} rows -s $low -c 0.7",
        f"%{name} -s 2 -c 70% $baskets",
        f"%{name} path -s {{low}} -c 7/10",
        f'%{name} "my data.csv" --minSup 2 --minConfidence 0.7',
        f"def f(mine):\n    found = %{name} mine -s 2 -c 0.7\n    return found\nf(rows)",
    ]:
        result = value(shell, cell)
        assert result.rules.equals(wanted.rules)
        assert result.analysis.algorithm == name


def test_the_report_is_ordinary_output(shell):
    outcome, output = run(shell, f"%%fpgrowth -s 2 -o found\n{BODY}")
    assert shell.user_ns["found"] is outcome.result
    tables, plots = (part.data for part in output.outputs)
    assert "4 baskets, 5 items, split on commas; support at least 2" in tables["text/plain"]
    assert "<table" in tables["text/html"]
    assert "image/png" in plots
    (tables,) = run(shell, f"%%fpgrowth -s 1 --no-plot --show 1\n{BODY}")[1].outputs
    assert "the first 1 by lift" in tables.data["text/plain"]


@pytest.mark.parametrize("flag", ["", "--explain"])
def test_a_terminal_gets_only_text(shell, flag):
    shell.display_formatter.active_types = ["text/plain"]
    shell.user_ns["rows"] = [["tea", "jam"]] * 2
    outputs = run(shell, f"%fpgrowth rows {flag}")[1].outputs
    assert len(outputs) == 1 + bool(flag)
    assert all("2 baskets, 2 items" in output.data["text/plain"] for output in outputs)


def test_panel_and_explain(shell):
    panel = value(shell, f"%%fpgrowth -s 2 --panel -o tuned\n{BODY}")
    assert isinstance(panel, am.Panel)
    assert shell.user_ns["tuned"].result.n_rules == 4
    panel.close()
    outputs = run(shell, f"%%apriori -s 2 --explain\n{BODY}")[1].outputs
    assert "Level 2" in outputs[0].data["text/html"]


def test_a_body_is_neither_run_nor_expanded(shell):
    shell.user_ns["x"] = "expanded"
    result = value(shell, '%%fpgrowth -s 1 --rhs "$5 off"\n$x, {x}y, $5 off, it\'s\n')
    assert {"$x", "{x}y", "$5 off"} < set(result.baskets.items)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("%fpgrowth rows --min-suport 2", "no flag --min-suport. Did you mean '--min-support'"),
        ('%fpgrowth rows --rhs "tea', "is not closed"),
        ('%fpgrowth rows --rhs="tea cup', "is not closed"),
        ("%fpgrowth rows -s $nothing", "$nothing names no variable"),
        ("%fpgrowth $nothing", "$nothing names no variable"),
        (r"%fpgrowth C:\new\t.csv", r"C:\new\t.csv"),
        ("%fpgrowth rows -c 70", "write 70%"),
        ("%fpgrowth rows -s -1", "--min-support cannot be '-1'"),
        ("%fpgrowth rows –s 2", "plain hyphen"),
        ("%fpgrowth rows -s 50 %", "no space"),
        ("%fpgrowth rows -s", "-s needs a value"),
        (
            "%fpgrowth rows --rhs tea cup",
            'write --rhs "tea cup" for a name with spaces, or --rhs tea --rhs cup',
        ),
        ("%fpgrowth --rhs tea cup rows", "cup belongs to no flag"),
        ("%fpgrowth rows --rhs tea, jam", "or --rhs tea --rhs jam for several"),
        ("%fpgrowth rows --sheet March 2024", 'write --sheet "March 2024" for a name with spaces.'),
        ("%fpgrowth my rows.csv", "put quotes round a name with spaces"),
        ("%fpgrowth rows --measures lift leverage", "write --measures lift --measures leverage."),
        ("%fpgrowth rows -s 1 2", "-s takes one value"),
        ("%fpgrowth rows -s 1 --minSup 2", "--min-support is given twice"),
        ("%fpgrowth rows --plot --no-plot", "--plot is given twice"),
        ("%fpgrowth rows --explain --order tea --order jam", "write --order A,B,C"),
        ("%fpgrowth rows --explain --order tea jam", "write --order tea,jam"),
        ("%fpgrowth rows min_support=0.01", "write --min-support 0.01."),
        ("%fpgrowth rows -c 1 min_support = 0.01, max_len=2", "write --min-support 0.01."),
        ("%fpgrowth min_support=0.01", "write --min-support 0.01."),
        ("%%fpgrowth minSup=2\ntea", "write --min-support 2."),
        ("%fpgrowth rows header=False", "write --no-header."),
        ('%fpgrowth rows rhs="tea cup"', "write --rhs ITEM."),
        ("%fpgrowth rows --predict x --panel", "leave out --panel"),
        ("%fpgrowth rows --rhs “tea cup”", "retype its quotes"),
        ("%fpgrowth rows --rhs -x", "in quotes if it starts with a dash"),
        ("%fpgrowth rows[number > 0]", "not an expression"),
        ("%fpgrowth rows.copy()", "not an expression"),
        ("%fpgrowth rows.csv", "no file rows.csv"),
        ("%fpgrowth rows --order a,b", "add --explain"),
        ("%fpgrowth rows --explain --order tee", "tee"),
        ("%fpgrowth rows -s 1 --max-itemsets 2", "fits"),
        ("%fpgrowth number", "int"),
        ("%fpgrowth", "needs a variable or a file"),
        ("%%fpgrowth rows\ntea, jam", "use %fpgrowth for a file or a variable"),
        ("%%fpgrowth\n[[1, 2],\n[3", "line"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(shell, cell, message):
    shell.user_ns.update(rows=[["tea", "jam"]], number=3, kept="as it was")
    outcome, output = run(shell, cell.replace("fpgrowth", "fpgrowth -o kept", 1))
    assert not outcome.success
    assert output.stdout == ""
    assert output.stderr.startswith("UsageError: ")
    assert output.stderr.count("\n") == 1
    assert message in output.stderr
    assert shell.user_ns["kept"] == "as it was"


@pytest.mark.parametrize("cell", ["%%fpgrowth?", "%fpgrowth --help", "%apriori -h"])
def test_help(shell, cell):
    text = run(shell, cell)[1].stdout
    for part in ("bread, beer, eggs", "-s, --min-support", "--no-plot", "--basket COLUMN ..."):
        assert part in text
    assert ("zhangs_metric" in text) == ("?" not in cell)


def test_a_refusal_offers_lines_with_all_that_was_typed(shell):
    shell.user_ns["days"] = pd.DataFrame({"a": [1, 1, 2, 2], "b": [5, 6, 5, 6], "c": [7, 8, 9, 8]})
    error = run(shell, "%fpgrowth days -s 25% --max-len 2 --no-plot -o found")[1].stderr
    offered = re.findall(r"%fpgrowth .*", error)
    assert all(" -s 25% --max-len 2 --no-plot -o found " in line for line in offered)
    assert value(shell, offered[0]) is shell.user_ns["found"]


def test_a_count_that_may_mean_a_share_gets_a_hint(shell):
    shell.user_ns["rows"] = [[k % 7, k % 11 + 7, k % 13 + 20] for k in range(2000)]
    assert "-s 5% would be a share" in repr(value(shell, "%fpgrowth rows -s 5 -c 0.1"))
    assert "-s 5% would be a share" in run(shell, "%fpgrowth rows -s 5 --max-itemsets 50")[1].stderr


def test_an_exclusion_that_matches_nothing_is_a_note(shell):
    result = value(shell, f'%%fpgrowth -s 2 --exclude "*POSTAGE*" --exclude *MILK\n{BODY}')
    assert "--exclude removed nothing: no item is named '*POSTAGE*'" in repr(result)
    assert all("milk" not in itemset for itemset in result.itemsets.itemsets)


def test_config_sets_defaults_and_flags_win(shell):
    value(shell, "%config AssocMagics.min_confidence = '90%'")
    value(shell, "%config AssocMagics.exclude = ['cola']")
    run(shell, "%config AssocMagics.min_confidence = 70")
    result = value(shell, f"%%fpgrowth -s 1\n{BODY}")
    assert result.rules.equals(am.fpgrowth(result.baskets, 1, 0.9, exclude="cola").rules)
    result = value(shell, f"%%fpgrowth -s 1 -c 0.1 --exclude eggs\n{BODY}")
    assert result.rules.equals(am.fpgrowth(result.baskets, 1, 0.1, exclude="eggs").rules)


def test_the_advice_of_config_can_be_followed(shell, caplog):
    run(shell, "%config AssocMagics.min_confidence = 70")
    advised = re.search(r"write (.*)\.", caplog.text)[1]
    value(shell, f"%config AssocMagics.min_confidence = {advised}")
    assert "confidence at least 70%" in repr(value(shell, f"%%fpgrowth -s 1\n{BODY}"))


def test_an_error_names_the_default_behind_it(shell):
    value(shell, "%config AssocMagics.min_lift = 1.5")
    value(shell, "%config AssocMagics.rhs = 'tea cup'")
    error = run(shell, f"%%fpgrowth\n{BODY}")[1].stderr
    assert '%config adds --rhs "tea cup" to this line' in error
    assert "%config" not in run(shell, f"%%fpgrowth -s 0\n{BODY}")[1].stderr
    value(shell, error[error.rindex("%config") :])
    assert value(shell, f"%%fpgrowth -s 1\n{BODY}").n_rules


@pytest.mark.parametrize("stage", ["analysis.miner.Miner.find", "rules.generation.run_tasks"])
@pytest.mark.parametrize("flags", ["-o kept", "-o kept --explain", ""])
def test_a_stop_prints_one_line_and_changes_nothing(shell, monkeypatch, stage, flags):
    def stop(*args):
        raise KeyboardInterrupt

    monkeypatch.setattr(f"assoc_magic.{stage}", stop)
    shell.user_ns["kept"] = "as it was"
    outcome, output = run(shell, f"%%fpgrowth -s 1 {flags}\n{BODY}")
    assert isinstance(outcome.error_in_exec, KeyboardInterrupt)
    assert len((output.stdout + output.stderr).strip().splitlines()) == 1
    assert shell.user_ns["kept"] == "as it was"


@pytest.mark.parametrize("name", ["fpgrowth", "apriori"])
@pytest.mark.parametrize("catalog", ["goods", "$goods", '"my goods.csv"'])
def test_context_options_work_and_come_back_in_the_line(shell, name, catalog):
    lines = pd.DataFrame({"order": [1, 1, 2, 2, 3], "sku": [7, 8, 7, 8, 9], "each": 2.5, "qty": 2})
    lines["who"], lines["when"] = list("aabbc"), ["01/02/2024"] * 2 + ["01/03/2024"] * 3
    goods = pd.DataFrame(
        {"sku": [7, 8, 9], "long name": ["tea", "jam", "bun"], "aisle": list("xyy")}
    )
    goods.to_csv("my goods.csv", index=False)
    shell.user_ns.update(lines=lines, goods=goods)
    first = value(
        shell,
        f'%{name} lines --basket order --item sku --catalog {catalog} --label "long name" '
        "--category aisle --price each --no-quantity --customer who --time when --day-first "
        "--by month -s 2 --across --min-customers 2 --rhs 7",
    )
    again = value(shell, first.baskets.origin.line(**first.analysis.options.changed()))
    for result in (first, again):
        (rule,) = result.rules.itertuples()
        assert (rule.antecedents, rule.value, rule.customers) == ({"jam"}, 10, 2)
        assert result.compare().group.nunique() == 2


@pytest.mark.parametrize("form", ["%fpgrowth days.csv {}", "%apriori days {}", "%%apriori {}\n"])
def test_predict_gives_a_classifier(shell, form):
    pytest.importorskip("sklearn")
    days = pd.DataFrame({"sky": ["sun", "rain"] * 20, "play": ["yes", "no"] * 20})
    days.to_csv("days.csv", index=False)
    shell.user_ns["days"] = days
    body = days.to_csv(index=False) if form.startswith("%%") else ""
    model = value(shell, form.format("--predict play -o model") + body)
    assert shell.user_ns["model"] is model
    assert list(model.predict(days[["sky"]][:2])) == ["yes", "no"]


def test_baskets_in_a_variable_remember_how_they_were_read(shell):
    lines = pd.DataFrame({"day": 1, "who": list("aabbc"), "what": list("xyxyx")})
    shell.user_ns["baskets"] = am.read(lines, basket=["day", "who"], item="what")
    result = value(shell, "%apriori baskets -s 1")
    assert result.evaluate(lines[2:])["other confidence"].tolist() == [1, 0.5]
    assert result.baskets.origin.line(min_support=2) == "%apriori baskets -s 2"


def test_tab_completes_a_flag_on_any_ipython(shell):
    assert "--min-support" in shell.complete("--min-s", "%fpgrowth data --min-s", 22)[1]
