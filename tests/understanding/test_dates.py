from datetime import date

import pytest

from agent.understanding.calendar import Calendar, Days, NoSuchDateError
from agent.understanding.message import find_spans, normalise

MONDAY = date(2027, 3, 1)


def read(text, **calendar):
    spans = [span for span in find_spans(normalise(text)) if span.kind == "date"]
    days = spans[0].value(Calendar(**{"today": MONDAY} | calendar))
    return " ".join(day.isoformat().removeprefix("2027-") for day in (days.first, days.until) if day)


@pytest.mark.parametrize(
    "text",
    [
        *("march 12", "March 12th", "12 Mar", "the 12th of March", "MAR. 12", "12MAR", "march twelfth", "3/12"),
        *("2027-03-12", "12.3.2027", "03/12/27", "Friday, March 12, 2027", "the 12th", "fri 12th", "next friday"),
        *("friday next week", "12th of this month", "in 11 days", "a week on friday", "next firday", "12-mar"),
        *("12:th of march", "day 12 this month", "the friday of the next week"),
        *("the uh twelfth of um March", "nxt fri", "12. of march", "march, the 12th", "3/12ish", "12 mar 10 nts"),
    ],
)
def test_every_spelling_of_a_day(text):
    assert read(text) == "03-12"


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("monday", "03-01"),
        ("this sunday", "03-07"),
        ("next monday", "03-08"),
        ("tommorow", "03-02"),
        ("the day after tomorrow", "03-03"),
        ("feb 10", "2028-02-10"),
        ("feb 29", "2028-02-29"),
        ("25/3", "03-25"),
        ("13-20 may", "05-13"),
        ("28-3 may", "04-28"),
        ("next week", "03-08 03-14"),
        ("next weekend", "03-13 03-14"),
        ("in may", "05-01 05-31"),
        ("mid june", "06-11 06-20"),
        ("the first weekend in june", "06-05 06-06"),
        ("the last friday of april", "04-30"),
        ("next march", "2028-03-01 2028-03-31"),
        ("end of month", "03-21 03-31"),
        ("week after next", "03-15 03-21"),
        ("a week today", "03-08"),
        ("july 4th weekend", "07-03 07-04"),
        ("thanksgiving 2028", "2028-11-23"),
        ("good friday", "03-26"),
        ("easter monday", "03-29"),
        ("thanksgiving", "11-25"),
        ("the sunday after thanksgiving", "11-28"),
        ("memorial day weekend", "05-29 05-30"),
        ("labor day", "09-06"),
        ("mlk day", "2028-01-17"),
        ("presidents day", "2028-02-21"),
        ("chinese new year", "2028-01-26"),
        ("new year's eve", "12-31"),
        ("christmas eve", "12-24"),
    ],
)
def test_days_and_windows(text, days):
    assert read(text) == days


def test_a_return_comes_after_its_departure():
    assert read("friday", follows=date(2027, 3, 12)) == "03-19"
    assert read("the 3rd", follows=date(2027, 4, 28)) == "05-03"
    assert read("jan 3", today=date(2027, 1, 2), follows=date(2027, 12, 28)) == "2028-01-03"


def test_a_bare_day_stays_in_the_month_that_it_replaces():
    assert read("the 10th", replaces=Days(date(2027, 6, 14))) == "06-10"


def test_the_order_of_a_numeric_date_follows_the_user():
    assert (read("5/6"), read("5/6", day_first=True)) == ("05-06", "06-05")


@pytest.mark.parametrize("text", ["31 february", "april 31", "feb 29 2027", "13/13", "2027-02-30"])
def test_no_such_date(text):
    with pytest.raises(NoSuchDateError):
        read(text)
