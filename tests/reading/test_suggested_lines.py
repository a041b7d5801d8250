"""Ambiguous input is refused, and every magic line that the refusal prints reads it."""

import numpy as np
import pandas as pd
import pytest

import assoc_magic as am
from assoc_magic.options.line import parse_words, split

TEXTS = {
    "Member No,Date,Product\n1,2024-01-02,a\n1,2024-01-02,b\n1,2024-01-03,a": [["a", "b"], ["a"]],
    "InvoiceNo,Description,CustomerID\n1,a,9\n1,b,9\n2,a,9": [["a", "b"], ["a"]],
    "a,b,age\n1,1,34\n1,0,51\n0,0,34": [["a", "b"], ["a"], []],
    "sex,age\nm,30\nf,30\nf,41": None,
    "T1: a, b\nT2: a\nT1: c": [["a", "b", "c"], ["a"]],
    "1,a,2\n1,b,1\n2,a,5": [["a", "b"], ["a"]],
    "7,a,b\n7,c\n9,a": [["a", "b", "c"], ["a"]],
    "2024-01-02,a,b\n2024-01-03,a": [["a", "b"], ["a"]],
    "a,b,T1\nb,c,T2\nc,a,T3\na,d,T4": [["a", "b"], ["b", "c"], ["c", "a"], ["a", "d"]],
    "a,b,1001\nb,1002\nc,a,b,1003\na,1004": None,
    "1 7 8\n2 7\n3 8 9\n4 9": [["7", "8"], ["7"], ["8", "9"], ["9"]],
    "1,10\n1,20\n2,10\n3,30": [["10", "20"], ["10"], ["30"]],
    "2,0,1,0\n0,0,3,1\n0,1,0,0": [[1, 3], [3, 4], [2]],
    "a, b\na; b": None,
    "who,what\nann,a\nann,b\nbo,a": [["a", "b"], ["a"]],
    "drink,snack\ntea,cake\ncola,cake\ntea,bun\ncola,bun": None,
    "Fruit,Taste\napple,sweet\nlemon,sour": None,
    "temp,wind,rain\nhigh,high,low\nlow,high,high\nsome,low,low": None,
    "nota,nama\nF1,a\nF1,b\nF2,a": [["a", "b"], ["a"]],
    "Ann: a\nAnn: b\nBo: a": [["a", "b"], ["a"]],
    "order,item,extras\n1,a,[x]\n1,b,[y]\n2,a,[x]": [["a", "b"], ["a"]],
    "user,artist,country\n1,a,de\n1,b,de\n2,a,de": [["a", "b"], ["a"]],
    "movieId,title,genres\n1,Up,a|b\n2,Big,a\n3,Jaws,b": [["a", "b"], ["a"], ["b"]],
    "order,a,b\n1,yes,no\n1,no,yes\n2,yes,no": [["a", "b"], ["a"]],
    "Ref,Thing\n" + "".join(f"{k // 2}-A,{'ab'[k % 2]}\n" for k in range(50)): [["a", "b"]] * 25,
    "".join(f"SO{k},{item}\n" for item in "ab" for k in range(30)): [["a", "b"]] * 30,
    "Item,T1,T2,T3\ntea,1,0,1\njam,0,1,1\nrye,1,1,0": None,
    "name,pet\nann,cat\nbo,dog": None,
    "sex,smoker\nm,yes\nf,no": None,
    "order,item\n1,green tea\n2,black tea": None,
    "1,whole milk\n2,rye bread": [["whole", "milk"], ["rye", "bread"]],
    "Shop report\n\na,b\na": [["a", "b"], ["a"]],
    "items\nwhole milk\nrye bread": None,
    "\n".join(["p,x,x,s", "e,x,s,x", "e,b,b,s"] * 2): None,
    "\n".join(f"{name}q,a,{'bc'[k % 2]}" for k, name in enumerate("abcdefghijklmnopqrstuv")): None,
    "\n".join(f"{name},{item}" for name in ("ann", "bo", "cy", "di") for item in "xyz"): None,
}
OBJECTS = [
    ["bread milk", "milk"],
    ["ABC", "BC"],
    [[1, 0, 1], [0, 1, 1]],
    [(1, "a"), (1, "b"), (2, "a")],
    [("T1", "a"), ("T1", "b"), ("T2", "a")],
    [["T1", "a", "b"], ["T2", "a"], ["T3", "b"]],
    [[order, item] for order in range(4) for item in "ab"],
    pd.DataFrame([["a", "b"], ["a", "c"]]).stack(),
    [["a,b"], ["b,c"]],
    [["a\nb"], ["b\nc"]],
    list(np.array([[1, 0, 1], [0, 1, 1]])),
    pd.DataFrame({"n": [5, 3], "a": [True, False], "b": [False, True]}),
    [["order", "item"], [1, "a"], [1, "b"]],
    np.array([[1, "a", 2], [1, "b", 1], [2, "a", 5]], object),
    pd.DataFrame({"who": list("aab"), "what is it": list("xyx")}),
    pd.DataFrame({"x": [["a"], ["b"]], "y": [[1], [2]]}),
    pd.DataFrame([["a", "b"], ["b", None]], columns=["b", "a"]),
    pd.DataFrame({"o": [1, 1, 2], "i": list("aba"), "q": 1}).groupby(["o", "i"]).q.sum(),
]


def readings(read, source):
    with pytest.raises(am.AssocError, match="Say how to read it") as refusal:
        read(source)
    lines = str(refusal.value).split("\n")[1:]
    assert lines
    return [read(source, **parse_words(split(line), {})[1]).to_lists() for line in lines]


@pytest.mark.parametrize("text", TEXTS, ids=lambda text: text[:25])
def test_text(text):
    found = readings(am.parse, text)
    assert all(found)
    assert TEXTS[text] in (None, found[0])


@pytest.mark.parametrize("source", OBJECTS)
def test_objects(source):
    assert all(readings(am.read, source))


@pytest.mark.parametrize(
    ("name", "baskets"),
    [
        ("Groceries_dataset.csv", 14963),
        ("BreadBasket_DMS.csv", 9531),
        ("online_retail_2010-12-01.csv", 133),
        ("titanic.csv", 891),
    ],
)
def test_the_first_line_suggested_for_a_real_file_is_the_usual_one(data_folder, name, baskets):
    assert len(readings(am.read, data_folder / "files" / name)[0]) == baskets
