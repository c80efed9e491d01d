"""A chat and a ticker on one database, with a SerpApi on loopback that sells whatever a test lists."""

from datetime import date, datetime, timedelta
from decimal import Decimal

from sqlalchemy import select

from agent.travel.money import Money
from agent.travel.offers import Journey, Offer, Segment
from agent.world.airports import airports
from bot.ticks import Ticker
from storage.database import open_database
from storage.outbox import Part
from storage.tables.queues import OutboxRow
from tests.conftest import Chat
from tests.fares.server import Reply
from tests.fares.sources import quick, serpapi_reply

TRIP = ("bos to sfo april 9", "From bos To sfo On april 9")
DOWN = Reply(status=500)


def flight(price, name="DL1", route="BOS SFO", leaves="2027-04-09T10:00", hours=6, currency="USD", plane="Airbus A321"):
    origin, destination = route.split()
    departs = datetime.fromisoformat(leaves).replace(tzinfo=airports()[origin].zone)
    arrives = datetime.fromtimestamp(departs.timestamp() + 3600 * hours, airports()[destination].zone)
    segment = Segment(origin, destination, departs, arrives, name[:2], name[2:], plane)
    return Offer(Money(Decimal(price), currency), (Journey((segment,)),), "serpapi")


class Desk(Chat):
    def __init__(self, database, server):
        super().__init__(database, source=quick("serpapi", server.url))
        self.database, self.server, self.engine = database, server, open_database(database)
        self.failing_days = set()

    def sell(self, *offers, typical=None):
        """A number is the price of DL1 on the usual trip. Returns are listed at the round trip's total."""
        offers = [flight(offer) if isinstance(offer, int) else offer for offer in offers]

        def answer(request):
            asked = request.parameters
            back = "departure_token" in asked
            day = date.fromisoformat(asked["return_date" if back else "outbound_date"])
            origins, destinations = [asked["departure_id"], asked["arrival_id"]][:: -1 if back else 1]
            listed = [
                offer
                for offer in offers
                if (journey := offer.journeys[0]).departs.date() == day
                and journey.origin in origins
                and journey.destination in destinations
            ]
            return DOWN if day.day in self.failing_days else serpapi_reply(listed, typical)

        self.server.script(answer)

    def watch(self, words="", calls="", user="ana", trip=TRIP):
        return self.say(f"watch {trip[0]} {words}", f"Watch {trip[1]} {calls}", user)

    def tick(self, *offers, hours=24, scope="all"):
        """So many hours later, in a process that has just started, and at new prices where any are given."""
        if offers:
            self.sell(*offers)
        now = datetime.fromisoformat(self.now) + timedelta(hours=hours)
        self.now = now.isoformat()
        return list(Ticker(self.engine, quick("serpapi", self.server.url)).run(lambda: now, scope))

    def alerted(self, *prices):
        """Ticks once a day at each price, and returns those that were alerted on."""
        return [alert.price.amount for price in prices for alert in self.tick(price)]

    def outbox(self):
        with self.engine.connect() as connection:
            return [Part.model_validate(body) for body in connection.scalars(select(OutboxRow.body).order_by("id"))]
