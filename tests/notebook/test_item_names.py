import pytest

import assoc_magic as am
from assoc_magic.data.labels import Labels

SHOP = Labels(
    ["DOTCOM POSTAGE", "JUMBO BAG RED SPOT", "MUG (1a)", "MUG (1A)", "*", "why?", "[x] y", 7],
    keys=["DOT", "85099B", "1a", "1A", "star", "q", "b", 7],
)


@pytest.mark.parametrize(
    ("typed", "codes"),
    [
        ("*dotcom*", [0]),
        ("JUMBO*RED*", [1]),
        ("dotcom  postage", [0]),
        ("DOT", [0]),
        ("85099*", [1]),
        ("85099b", []),  # a code's case matters
        ("1A", [3]),
        ("MUG", [2, 3]),
        ("mug", [2, 3]),
        ("*", [4]),
        ("*?", [5]),
        ("[x]*", [6]),
        ("dotcom", []),
        (7.0, [7]),
    ],
)
def test_what_an_option_names(typed, codes):
    assert SHOP.matching(typed) == codes


def test_a_search_takes_parts_of_names_and_previews_patterns():
    assert SHOP.search(" dotcom") == [0]
    assert SHOP.search("") == list(range(len(SHOP)))
    assert SHOP.search("jumbo*red") == SHOP.matching("jumbo*red") == []


def test_a_shared_name_is_not_taken_for_one_item():
    with pytest.raises(am.AssocError, match=r"several items are named 'MUG'.*MUG \(1A\)"):
        SHOP.code("MUG", "--order")


def test_numbers_in_names_go_by_value():
    names = ["2", "10", "1.25 kg", "1.5 kg", "a", "I2", "i03", "I10", "x 1.2kg", "x 1.25kg"]
    assert Labels(names[::-1]).spell(range(len(names))) == names


def test_items_are_found_in_other_baskets_by_key():
    later = Labels(["POSTAGE", "JUMBO BAG RED SPOT"], keys=["DOT", "another bag"])
    assert later.codes_in(SHOP, ignore_case=False).tolist() == [0, -1]
    assert Labels(["DOT", "why?"]).codes_in(SHOP, ignore_case=False).tolist() == [0, 5]
