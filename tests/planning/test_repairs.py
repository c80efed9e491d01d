from tests.planning.world import ask, changes, cities, stays, travels


def test_the_budget_repair_is_the_lowest_that_works(texas):
    reply = ask(texas, "whole flat, $300", "Room entire Under $300")
    assert reply["plan"] is None
    assert "No plan fits a budget of $300 and a whole place together" in reply["text"]
    assert reply["repairs"][0] == {"text": "Raise the budget to $373", "changes": ["budget"]}
    assert texas.say("$372", "Under $372")["plan"] is None
    assert texas.say("yes", "Yes")["plan"]["total"] == 373


def test_the_clash_names_only_the_wishes_in_it(texas):
    reply = ask(
        texas, "shared room, dog, mexican, museums, $5000", "Room shared Rule pets Eat mexican See museums Under $5000"
    )
    assert "No plan fits a shared room and pets allowed together." in reply["text"]
    assert changes(reply) == [["room_type"], ["house_rules"]]


def test_every_repair_gives_the_plan_that_it_quoted(texas):
    offered = ask(texas, "whole flat, $300", "Room entire Under $300")["repairs"]
    answer = texas.answer
    assert len(offered) == 2
    for repair in offered:
        assert repair["text"].endswith(f"${texas.tap(repair['text'], answer)['plan']['total']:,.0f}")


def test_what_is_fixed_is_never_offered_again(texas):
    ask(texas, "whole flat, $300", "Room entire Under $300")
    assert ["budget"] not in changes(texas.say("the budget is fixed", "Fixed budget"))
    assert not any("budget" in each for each in changes(texas.say("make it $100", "Under $100")))
    reply = texas.say("the room is fixed", "Fixed room")
    assert reply["repairs"] == []
    assert "No change that I can offer would repair it" in reply["text"]
    assert stays(texas.say("fine, $400", "Under $400")) == ["Congress Flat"]


def test_a_bare_no_turns_down_what_was_offered(texas):
    offered = changes(ask(texas, "whole flat, $300", "Room entire Under $300"))
    assert not any(each in offered for each in changes(texas.say("no", "No")))


def test_a_flight_wish_bends_only_as_far_as_it_must(texas):
    reply = ask(texas, "fly, nonstop, only united", "Go fly Stops 0 Only united")
    assert "No plan fits nonstop, only United and flying only together" in reply["text"]
    assert changes(reply)[:2] == [["max_stops"], ["airlines"]]
    assert {each["number"] for each in travels(texas.say("option 2", "Pick 2"))} == {"DL1"}


def test_a_standing_wish_bends_for_the_trip_alone(texas):
    texas.say("never delta", "Always Not delta")
    reply = ask(texas, "fly nonstop", "Go fly Stops 0")
    reply = texas.tap(reply["repairs"][changes(reply).index(["not_airlines"])]["text"])
    assert travels(reply)[0]["number"] == "DL1"
    assert reply["profile"] == {"not_airlines": ["DL"]}


def test_another_city_where_the_wishes_are_fixed(texas):
    reply = ask(texas, "thai food is a must", "Eat thai Fixed food")
    assert reply["repairs"][0]["text"].startswith("Go to Dallas instead of Austin")
    assert cities(texas.say("yes", "Yes")) == ["Dallas", "Dallas"]


def test_several_changes_come_as_one_repair(texas):
    ask(texas, "zoos, 5 stars, $100", "See zoos Stars 5 Under $100 Fixed destination Fixed dates")
    assert [repair.changes for repair in texas.answer.repairs] == [("budget", "room_type", "sights")]
    assert texas.say("yes", "Yes")["plan"]


def test_other_dates_where_nothing_flies(texas):
    reply = texas.say(
        "plan denver to houston march 10 to 12, flying", "Plan From denver To houston On march 10 Back 12 Go fly"
    )
    assert changes(reply) == [["destination", "transport"], ["dates"]]
    assert texas.say("option 2", "Pick 2")["plan"]["days"][0]["date"] in ("2027-03-12", "2027-03-13")


def test_too_many_cities_for_the_days(texas):
    reply = ask(texas, "3 cities", "Cities 3", to="Texas")
    assert "2 nights won't do for 3 cities" in reply["text"]
    assert changes(reply) == [["destination"], ["dates"]]
    assert len(set(cities(texas.say("yes", "Yes")))) == 2


def test_there_is_no_ninth_option(texas):
    ask(texas, "$100", "Under $100")
    reply = texas.say("option 9", "Pick 9")
    assert "There is no option 9" in reply["text"]
    assert reply["repairs"]


def test_a_time_for_both_ways_is_one_change(texas):
    reply = ask(texas, "fly, before 5am both ways", "Go fly Both Before 5am Fixed transport")
    assert changes(reply) == [["depart_before"]]
    assert reply["repairs"][0]["text"].startswith("Leave at 09:00: ")
    assert texas.say("yes", "Yes")["plan"]
