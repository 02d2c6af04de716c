import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from polytopic.io.dates import UNDATED, read_periods
from polytopic.io.periods import FREQUENCIES, period_index, period_names, period_numbers


def labels(cells, period="day", order=None, skip_bad=False):
    periods, calendar = read_periods(cells, lambda row: f"line {row + 2}", period, order, skip_bad)
    return [None if number == UNDATED else calendar.labels([number])[0] for number in periods]


@pytest.mark.parametrize(
    "cells",
    [
        ["2021-03-04", "2021-12-25"],
        ["2021/3/4", " 2021.12.25 "],
        ["04/03/2021", "25/12/2021"],
        ["3/4/21", "12/25/21"],
        ["4.3.2021 09:30", "25.12.2021 23:59:59"],
        ["March 4, 2021", "25-Dec-21"],
        ["Thu, 4 Mar 2021 10:00:00 GMT", "December 25th 2021 at 3:15 pm"],
        ["2021-03-04T23:30:00-08:00", "2021-12-25T00:10:00.5Z"],
        ["Thu 04/03/2021 - 10:30", "25/12/2021 5 PM"],
        ["04 03 2021 10h30", "25/12/2021 10.30"],
        ["Thursday the 4th of March, 2021", "2021 Dec. 25"],
        ["202103041230", "202112251230"],
        ["20210304", "20211225"],
        ["2021年3月4日", "2021-W51-6"],
        ["44259", "44555.5"],
        ["1614859200", "1640433600"],
        ["1614859200000", "1640433600000"],
        ["1614859200000000", "1640433600000000"],
        ["1614859200000000000", "1640433600000000000"],
        ["Thu, 4 Mar 2021 23:00:00 -0800 (PST)", "Sat Dec 25 2021 00:10:00 GMT+0100 (Central European Time)"],
        ["Thu Mar 04 10:00:00 +0000 2021", "2021-12-25T00:10+01:00[Europe/Paris]"],
        ["4. März 2021 um 10:30 Uhr", "Samstag, 25. Dez. 2021"],
        ["4 de marzo de 2021", "25 декабря 2021 г."],
        ["04/Mar/2021:10:00:00 +0000", "25DEC2021:10:00:00"],
        ["4 Mart 2021", "25 Aralık 2021"],
    ],
)
def test_every_spelling_gives_the_same_days(cells):
    assert labels(cells) == ["2021-03-04", "2021-12-25"]


@pytest.mark.parametrize(
    ("start", "cells"),
    [
        ("2021-10-01", "2021T4|T4 2021|4T2021|4Q21|Q4 '21|2021 K4|4th quarter of 2021|4. Quartal 2021|FAL 2021"),
        ("2021-07-01", "2021-H2|H2 2021|2021S2|2H2021|2021 Summer|2021///Summer|2021M07|2021m7|07.2021|2021年7月"),
        ("2021-02-01", "2021W05|2021-W05|2021 w5|W05 2021|Week 5, 2021|KW 5/2021|2021W051"),
        ("2018-03-01", "2018 Mar-Apr|MAR-APR 2018|Mar/Apr 2018|2018 mars-avril|2018/03//|2018-03-00|2018///Mar-Apr"),
        (
            "2018-12-01",
            "2018 Dec-Jan|2018-2019 Winter|2018 Dec-2019 Jan|Dec 2018 - Jan 2019|DEC 2018|Dec-18|Dec '18|déc.-18",
        ),
        ("2018-12-28", "2018 Dec 28-31|2018 Dec 28-Jan 3|2018/12/28/|2018-12-28/2019-01-03|28.12.2018 - 3.1.2019"),
        ("2018-01-01", "2018///|2018/00/00|2018-2019|Winter 2018"),
        ("2021-03-04", "March 4, 2021 Thursday|March 4, 2021, Thursday, Late Edition - Final|MAR 4 2021|2021 Mar 4"),
    ],
)
def test_a_stretch_of_time_stands_for_its_start(start, cells):
    cells = cells.split("|")
    assert dict(zip(cells, labels(cells), strict=True)) == dict.fromkeys(cells, start)


@pytest.mark.parametrize(
    "cell",
    [
        *("13 January 2021 21.05.20", "21.05.20 13 January 2021", "13.01.2021 21.05.20", "13. Januar 2021 21.05"),
        *("2021-01-13T21.05.20", "2021-01-13_21-05-20", "2021-01-13T210520Z", "13 de enero de 2021 a las 21.05"),
        *("13/01/2021, 21:05", "1/13/21, 9:05\u202fPM", "13/1/21, 9:05 p. m.", "[13.01.21, 21:05:33]"),
        *("2021/1/13 下午9:05", "2021. 1. 13. 오후 9:05", "2021年1月13日 21時5分", "13.01.21, 9:05 abends"),
        *("Wed, 13 Jan 21 21:05 EST", "13 Jan 2021 21:05:00 MSK", "2021-01-13 21:05:00 +0000 UTC"),
        *("Jan 13 2021 9:05:20:123PM", "13/01/2021 21:05 - 22:00", "2021-01-13_21:05", "13/01/2021 (21:05)"),
        *("13/01/2021 21 h 05", "2021-01-13 21:05 −05:00", "2021-01-13 21:05 Etc/GMT+5", "13 Jan 2021 21:5:3 +0800"),
        "January 13, 2021 Wednesday 9:05 PM Eastern Time",
    ],
)
def test_a_time_of_day_is_neither_lost_nor_taken_for_the_date(cell):
    assert labels([cell], "minute") == ["2021-01-13 21:05"]


@pytest.mark.parametrize(
    "cell",
    [
        *("2021A4", "2021 x 4", "2021 X 1", "2021T5", "2021-H3", "2021W53", "Nov-Feb 2018", "2018 Jan Feb"),
        *("2018 Mar-Foo", "2021-03-04 no. 99", "4 March 2021 25:61", "4 mars 2021 17", "2018//04/", "21-Jan"),
    ],
)
def test_no_part_of_a_date_is_dropped_to_make_it_parse(cell):
    with pytest.raises(ValueError, match="is not a date"):
        labels([cell])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Jan-21", "Feb-21", "Mar-21"], ["2021-01", "2021-02", "2021-03"]),
        (["Dec 20", "Jan 21"], ["2020-12", "2021-01"]),
        (["2021T3", "2021T4"], ["2021Q3", "2021Q4"]),
        (["2021-H1", "2021-H2"], ["2021Q1", "2021Q3"]),
        (["2021W05", "2021W06"], ["2021-02-01", "2021-02-08"]),
        (["2018///", "2019/03//"], ["2018", "2019"]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_periods_are_no_shorter_than_the_dates_say(cells, expected):
    assert labels(cells, None) == expected


def test_months_that_may_be_days_get_a_warning():
    with pytest.warns(UserWarning, match="'Mar-04' are read as a month and a year"):
        assert labels(["Mar-04", "Mar-05"], "month") == ["2004-03", "2005-03"]
    with pytest.raises(ValueError, match="'March 14' is not a date"):
        labels(["March 14", "April 20", "May 11"])


def test_an_ambiguous_date_names_the_option_that_settles_it():
    cells = ["01/01/2021", "03/04/2021"]
    with pytest.raises(ValueError, match=r"line 3: the date '03/04/2021' is ambiguous.*date_order='dmy'"):
        labels(cells)
    assert labels(cells, order="dmy")[1] == "2021-04-03"
    assert labels(cells, order="mdy")[1] == "2021-03-04"


@pytest.mark.parametrize("bad", ["soon", "2021-13-45", "March 4", "March 14", "3.5", "2021.5", "March 4-6, 2021"])
def test_an_unreadable_date_is_named_or_left_undated(bad):
    with pytest.raises(ValueError, match=f"line 3: '{bad}' is not a date.*skip_bad_dates=True"):
        labels(["2021-03-04", bad])
    with pytest.warns(UserWarning, match="not a date"):
        assert labels(["2021-03-04", bad], skip_bad=True) == ["2021-03-04", None]


def test_blanks_and_placeholders_are_undated():
    assert labels(["1601-03-04", "", "N/A", "0001-11-30"], "year") == ["1601", None, None, None]


@pytest.mark.parametrize(
    ("cells", "period", "expected"),
    [
        (["1790", "1801.0"], None, ["1790", "1801"]),
        (["1790", "1801-05-02"], "decade", ["1790s", "1800s"]),
        (["2019-06-01", "2021-01-01"], None, ["2019", "2021"]),
        (["2021-01-20", "2021-09"], None, ["2021-01", "2021-09"]),
        (["2021Q1", "Q4 2021"], "quarter", ["2021Q1", "2021Q4"]),
        (["2021-03-04 12:10 AM", "2021-03-04 1:10 PM"], "hour", ["2021-03-04 00:00", "2021-03-04 13:00"]),
    ],
)
def test_periods(cells, period, expected):
    assert labels(cells, period) == expected


def test_two_digit_years_are_in_the_past_and_may_come_first():
    assert labels(["14/3/65", "14-Mar-66"], "year") == ["1965", "1966"]
    with pytest.raises(ValueError, match="start or end with the year"):
        labels(["21-03-04", "21-03-25"])
    assert labels(["21-03-04"], order="ymd") == ["2021-03-04"]
    assert labels(["21-Mar-04", "21-Mär-05"], order="ymd") == ["2021-03-04", "2021-03-05"]
    assert labels(["21-Mar-04"], order="dmy") == ["2004-03-21"]


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
@pytest.mark.parametrize(
    "days", [["1790-01-08", "1969-12-31", "1970-01-01", "2021-03-04"], ["1975-05-01", "1976-06-02"], ["1950-02-03"]]
)
def test_old_dates_as_pandas_writes_them_in_json(days, unit):
    numbers = pd.to_datetime(days).as_unit(unit).astype("int64").tolist()
    assert labels(list(map(str, numbers))) == days


@pytest.mark.parametrize("stray", ["0", "2021", "20210304", "1614859200000", "soon"])
def test_a_stray_value_among_unix_times_is_named(stray):
    with pytest.raises(ValueError, match=f"line 4: '{stray}' is not a date"):
        labels(["1614859200", "1640433600", stray])


@pytest.mark.parametrize(
    "cell", ["2021-03-04 10:30 PM", "4. März 2021 um 22:30", "March 4, 2021 10pm", "20210304T2230", "2021/3/4 10.30 pm"]
)
def test_the_hour_is_kept_in_every_spelling(cell):
    assert labels([cell], period="hour") == ["2021-03-04 22:00"]


def test_a_month_is_read_in_the_language_of_its_column_and_is_no_time_zone():
    assert labels(["3 listopada 2021", "4 marca 2021"])[0] == "2021-11-03"
    assert labels(["3 listopada 2021", "4 ožujka 2021"])[0] == "2021-10-03"
    assert labels(["Sun 10:00 Oct 3 2021"]) == ["2021-10-03"]


def test_placeholders_among_years_are_undated_but_small_numbers_are_periods():
    assert labels(["2019", "0", "2020", "-99", "2020"], None) == ["2019", None, "2020", None, "2020"]
    assert labels(["0", "150", "300"], None) == ["0", "150", "300"]


@pytest.mark.parametrize("mark", "/.")
def test_dates_that_may_start_with_a_short_year_get_a_warning(mark):
    cells = [day.replace("/", mark) for day in ("21/03/04", "21/03/25", "22/01/15")]
    with pytest.warns(UserWarning, match="If they start with the year, give date_order='ymd'"):
        labels(cells)
    assert labels(cells, order="ymd") == ["2021-03-04", "2021-03-25", "2022-01-15"]


@pytest.mark.parametrize("cell", ["1999-09", "1999/9", "9/1999", "September 1999", "Sept. 1999", "1999 Sep", "Sep-99"])
def test_a_month_stands_for_its_first_day(cell):
    assert labels([cell]) == ["1999-09-01"]


def test_every_day_is_read_with_an_english_month_and_a_short_year():
    days = pd.date_range("1999-01-01", "2001-12-31")
    assert labels(list(days.strftime("%d-%b-%y"))) == list(days.strftime("%Y-%m-%d"))


@pytest.mark.parametrize("period", list(FREQUENCIES)[1:])
def test_periods_have_the_numbers_and_names_that_pandas_gives_them(rng, period):
    moments = rng.integers(-(10**10), 10**10, 2000).astype("datetime64[s]")
    numbers, expected = period_numbers(moments, period), pd.DatetimeIndex(moments).to_period(FREQUENCIES[period])
    assert np.array_equal(period_index(numbers, period), expected)
    assert period_names(numbers, period) == [name.partition("/")[0] for name in expected.astype(str)]


def test_years_and_usual_dates_need_neither_pandas_nor_dateparser():
    script = """
import sys
from polytopic.io.dates import read_periods
for cell in "2021", "2021-03-04T10:00", "March 4, 2021":
    periods, calendar = read_periods([cell], str, None, None, False)
    calendar.labels(periods)
assert not {"pandas", "dateparser"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("text", ["令和元年5月4日", "民國108年5月4日", "19年5月4日", "19년 5월 4일"])
def test_a_marked_year_is_the_year(text):
    periods, calendar = read_periods([text], str, "day", None, False)
    assert calendar.labels(periods) == ["2019-05-04"]
