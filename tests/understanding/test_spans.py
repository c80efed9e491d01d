import pytest

from agent.understanding.message import STAND_INS, find_spans, normalise, recognise
from grammars.gbnf import SLOTS


def value(text, kind):
    return max((span for span in find_spans(normalise(text)) if span.kind == kind and span.value), key=len).value


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("New York", "EWR JFK LGA"),
        ("the big apple", "EWR JFK LGA"),
        ("washington", "BWI DCA IAD"),
        ("jfk", "JFK"),
        ("O'Hare", "ORD"),
        ("London Heathrow", "LHR"),
        ("Denver (DEN)", "DEN"),
        ("Portland", "PDX"),
        ("Portland, ME", "PWM"),
        ("birmingham alabama", "BHM"),
        ("cincinnati ohio", "CVG"),
        ("bombay", "BOM"),
        ("München", "MUC"),
        ("Roma", "CIA FCO"),
        ("Roma, Australia", "RMA"),
        ("Genova", "GOA"),
        ("Beograd", "BEG"),
        ("Istanbul Airport (IST)", "IST"),
        ("Москва", "DME SVO VKO"),
        ("ZURICH", "ZRH"),
        ("st. louis", "STL"),
        ("philadelfia", "PHL"),
        ("san fransisco", "SFO"),
        ("san diego", "SAN"),
        ("boulder, colorado", "DEN"),
        ("Taipei Taoyuan", "TPE"),
        ("Oslo", "OSL"),
        ("a t l", "ATL"),
        ("a j f k flight", "JFK"),
        ("oslo torp", "TRF"),
        ("venice marco polo", "VCE"),
    ],
)
def test_places(text, codes):
    assert " ".join(sorted(value(f"to {text}", "place")[0].airports())) == codes


@pytest.mark.parametrize(
    ("text", "kind", "meaning"),
    [
        ("jet blue", "airline", "B6"),
        ("American Airlines", "airline", "AA"),
        ("BA", "airline", "BA"),
        ("luftansa", "airline", "LH"),
        ("star alliance", "airline", "star"),
        ("boeings", "aircraft", "boeing"),
        ("737 MAX 8", "aircraft", "737 max"),
        ("dreamliner", "aircraft", "787"),
        ("the A three eighty", "aircraft", "a380"),
        ("a seven thirty seven max", "aircraft", "737 max"),
        ("on delta to atlanta", "airline", "DL"),
        ("no fr", "airline", "FR"),
        ("*A", "airline", "star"),
    ],
)
def test_carriers(text, kind, meaning):
    assert value(text, kind).values == (meaning,)


@pytest.mark.parametrize(
    ("text", "figure", "currency"),
    [
        ("$1,200", 1200, "$"),
        ("1.2k", 1200, None),
        ("1.200 €", 1200, "EUR"),
        ("twelve hundred quid", 1200, "GBP"),
        ("CAD 99.50", 99.5, "CAD"),
        ("1,20,000 rupees", 120_000, "INR"),
        ("a grand", 1000, None),
        ("800 zł", 800, "PLN"),
        ("30000 Ft", 30_000, "HUF"),
        ("it saves us $300", 300, "$"),
    ],
)
def test_amounts(text, figure, currency):
    amount = value(text, "amount")
    assert (amount.figure, amount.currency) == (figure, currency)


@pytest.mark.parametrize("text", ["5:30pm", "17:30", "530 pm", "5.30 p.m.", "half past five in the evening", "1730"])
def test_clock_times(text):
    assert value(text, "time").minute == 17 * 60 + 30


@pytest.mark.parametrize("text", ["90 minutes", "1.5 hours", "1h30", "an hour and a half"])
def test_lengths(text):
    assert value(text, "length") == 90


def test_clear_names_and_dates_get_stand_ins_and_doubtful_ones_stay():
    shown = recognise(normalise("Tenerife South → São Paulo on the 3rd of May, no Ryanair. Nice!")).shown
    assert shown == "Paris to London on Monday, no Delta. nice!"


def test_no_stand_in_is_a_word_of_the_call_language():
    assert not {word for series in STAND_INS.values() for word in series} & SLOTS.keys()


def test_a_code_that_is_also_a_word_is_sure_in_a_route():
    assert recognise("man-bkk").shown == "Paris - London"
    assert recognise("a man-made lake, sat-sun").shown == "a man-made lake, sat-sun"


def test_an_anniversary_is_not_taken_for_a_day():
    assert not any(span.sure for span in find_spans(normalise("our twentieth anniversary")))


@pytest.mark.parametrize("text", ["june 7-17", "may 7-27", "may 12 1000 max", "a 2day trip", "may 5 100 dollars"])
def test_numbers_that_only_look_like_shorthand_stay_as_they_are(text):
    assert normalise(text) == text


@pytest.mark.parametrize("text", ["thu-sun", "sun-sat", "200 per-day", "for Ms. Lin"])
def test_words_that_only_look_like_airports(text):
    assert not any(span.sure for span in find_spans(text) if span.kind == "place")
