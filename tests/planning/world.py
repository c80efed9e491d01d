"""A catalog small enough to work a plan out by hand."""

from adapters.guides.catalog import CatalogGuide

CITIES = "city,state\nDenver,Colorado\nAustin,Texas\nDallas,Texas\nHouston,Texas\nTulsa,Oklahoma\nMosinee,Wisconsin\n"
STAYS = """name,city,price per night,room type,sleeps,minimum nights,rating,house rules
Bunk House,Austin,20,Shared room,1,1,3,No pets
Congress Flat,Austin,100,Entire home,4,1,4.8,No smoking
Lake Room,Austin,60,Private room,2,1,4.2,No pets
Long Let,Austin,10,Entire home,4,9,5,No smoking
Elm Loft,Dallas,90,Entire home,4,1,4.5,No parties
Oak Room,Dallas,50,Private room,2,1,4,No pets
Bayou Room,Houston,70,Private room,2,1,4.1,No pets
Route Motel,Tulsa,30,Private room,2,1,3.5,No pets
"""
TOWNS = ("Austin", "Dallas", "Houston", "Tulsa")
CUISINES = ("Mexican", "Italian", "American", "Cafe", "BBQ", "Seafood")
RESTAURANTS = "name,city,cuisines,average cost,rating\n" + "".join(
    f"{city} Table {letter},{city},{CUISINES[n % 6]},{10 + n},{3 + n / 10}\n"
    for city in TOWNS
    for n, letter in enumerate("ABCDEFGHIJKLMNO")
)
SIGHTS = "name,city,category,rating\n" + "".join(
    f"{city} Sight {letter},{city},{kind},4\n"
    for city in TOWNS
    for letter, kind in zip("ABCDEFGH", ("Park", "Art museum", "Market", "Bridge") * 2, strict=True)
)
FLIGHTS = "from,to,date,departs,arrives,price,airline,flight number,stops\n" + "".join(
    f"{a},{b},2027-03-{day},{times},{price},{airline},{number},{stops}\n"
    for day in range(12, 20)
    for city in TOWNS[:3]
    for a, b in (("Denver", city), (city, "Denver"))
    for times, price, airline, number, stops in (
        ("09:00,12:00", 200, "Delta", 1, 0),
        ("16:00,22:00", 120, "United", 2, 1),
    )
)
ROADS = """from,to,distance,duration
Denver,Dallas,1200 km,12 hours
Denver,Austin,1400 km,14 hours
Denver,Tulsa,1000 km,10 hours
Mosinee,Tulsa,1000 km,10 hours
Austin,Dallas,300 km,3 hours
Austin,Houston,260 km,3 hours
Dallas,Houston,380 km,4 hours
"""
TABLES = {
    "cities": CITIES,
    "stays": STAYS,
    "restaurants": RESTAURANTS + "Bangkok Corner,Dallas,Thai,40,4\n",
    "sights": SIGHTS,
    "flights": FLIGHTS,
    "roads": ROADS,
}


def catalog(folder, fallback=None, tables=TABLES):
    (folder := folder / "catalog").mkdir()
    for name, text in tables.items():
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    return CatalogGuide(folder, fallback)


def ask(chat, text="", calls="", to="Austin", back=14):
    return chat.say(
        f"plan Denver to {to}, march 12 to {back} {text}",
        f"Plan From denver To {to.lower()} On march 12 Back {back} {calls}",
    )


def stays(reply):
    return list(dict.fromkeys(day["stay"]["name"] for day in reply["plan"]["days"] if day["stay"]))


def meals(reply):
    return [
        day[meal]["name"] for day in reply["plan"]["days"] for meal in ("breakfast", "lunch", "dinner") if day[meal]
    ]


def travels(reply):
    return [day["travel"] for day in reply["plan"]["days"] if day["travel"]]


def cities(reply):
    return [day["city"] for day in reply["plan"]["days"][:-1]]


def changes(reply):
    return [repair["changes"] for repair in reply["repairs"]]
