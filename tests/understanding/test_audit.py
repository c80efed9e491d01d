import pytest

from agent.understanding.audit import implausibility, overlooked
from agent.understanding.calls import read_calls
from agent.understanding.readings import Readings
from grammars.clauses import parse
from training.labels import locate, render


def read(text, calls):
    return render(locate("any", text, parse(calls)))


@pytest.mark.parametrize(
    ("text", "calls", "unused"),
    [
        ("to lima on may 4, no sorry, may 6", "To lima On may 6", []),
        ("to lima on may 4, home may 6", "To lima On may 6", ["may 4"]),
        ("us two and a baby of 9 months", "Adults 2 Infants 1", []),
        ("to lima for 2 months", "To lima", ["2 months"]),
        ("a week in may, to lima", "On may To lima", ["a week"]),
        ("ah, to lima", "To lima", []),
        ("lose the 9am limit", "Drop time", []),
    ],
)
def test_a_slip_an_age_and_a_dropped_limit_are_not_overlooked_wishes(text, calls, unused):
    message, line = read(text, calls)
    assert overlooked(message, read_calls(line, message)) == unused


@pytest.mark.parametrize(
    ("text", "calls", "is_faulted"),
    [
        ("to lima, we agreed on $300 each", "To lima Always Each $300", True),
        ("to lima, and never over $300 each", "To lima Always Each $300", False),
        ("a flight to lima", "From lima", True),
        ("lowest fare from quito to lima", "From quito To lima", True),
        ("put the kids on the lima watch", "Stop lima", True),
        ("the lima watch can go", "Stop lima", False),
    ],
)
def test_a_line_must_agree_with_the_messages_words(text, calls, is_faulted):
    assert bool(implausibility(*read(text, calls))) == is_faulted


def test_the_best_line_is_the_likeliest_less_its_faults_and_only_close_ones_are_rivals():
    message, whole = read("to lima on may 4", "To lima On may 4")
    readings = Readings(message)
    for line, log_probability in [(" To Paris", -0.5), (whole, -1), (" Place Paris On Monday", -9)]:
        readings.add(line, log_probability)
    translation = readings.translation(unsure=False)
    assert (translation.line, translation.rivals) == (whole, (" To Paris",))
