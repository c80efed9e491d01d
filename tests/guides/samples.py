"""A small catalog, and replies in the shape of each live guide's."""

from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path

from adapters.guides.nearby import LIMITS
from adapters.http.line import Line
from agent.travel.guide import City, Visit
from agent.travel.search import Party

LISBON = City("Lisbon", "Lisbon", "Portugal", ("LIS",), (38.72509, -9.1498))
PORTO = City("Porto", "Porto", "Portugal", ("OPO",), (41.1485, -8.61097))
NOW = datetime(2027, 1, 2, tzinfo=UTC)

HOTELS = """\
Name,City,Room type,Price,Minimum nights,Rating,House rules,Sleeps
Hôtel São Bento,Lisbon,Private room,120.50,1,4.5,No smoking,2
"Casa Azul, Alfama",Lisbon,Entire apartment,1250,2,4.8,No pets & No parties,4
Ribeira Hostel,Porto,Shared room,28,,,,
"""
RESTAURANTS = 'Name,City,Cuisines,Average cost,Rating\nA Tasca,Lisbon,"Portuguese, Seafood",18,4.4\n'
SIGHTS = "Name,City,Category,Ticket price\nTile Museum,Lisbon,Museum,8\n"
FLIGHTS = """\
Flight number,From,To,Date,Departs,Arrives,Price
TP1350,London,Lisbon,2027-03-04,08:05,10:50,129.90
TP1363,Lisbon,London,2027-03-16,18:30,21:10,140
"""


def write(folder: Path, **tables: str | bytes) -> Path:
    folder.mkdir(exist_ok=True)
    for name, table in tables.items():
        (folder / f"{name}.csv").write_bytes(table.encode() if isinstance(table, str) else table)
    return folder


def visit(city: City = LISBON, **changes: object) -> Visit:
    return replace(Visit(city, date(2027, 3, 4), date(2027, 3, 7), Party(adults=2), "USD", NOW), **changes)


def line(label: str) -> Line:
    return Line(label.lower(), label, replace(LIMITS, interval=0))


def serpapi_reply(request) -> dict:
    if request.parameters["engine"] == "google_hotels":
        rate = {"rate_per_night": {"extracted_lowest": 140}}
        rows = [
            {"name": "Hotel Tejo", **rate, "overall_rating": 4.6, "amenities": ["Pet-friendly", "Smoke-free property"]},
            {"name": "Alfama Loft", **rate, "essential_info": ["Entire apartment", "Sleeps 4"], "link": "javascript:1"},
            {"name": "Sold Out Inn"},
            {"rate_per_night": {"extracted_lowest": 5}},
        ]
        ads = [{"name": "Paid For", **rate}]
        return {"search_metadata": {}, "search_parameters": {"currency": "EUR"}, "ads": ads, "properties": rows}
    if request.parameters["q"].startswith("tourist"):
        rows = [{"title": "Tile Museum", "rating": 4.7, "type": "Museum"}, {"title": "Estrela", "types": ["Park"]}]
    elif request.parameters["q"].lower().startswith("thai"):
        rows = [{"title": "Siam", "type": "Thai restaurant"}]
    else:
        rows = [
            {"title": "A Tasca", "rating": 4.4, "price": "€10–20", "types": ["Portuguese restaurant", "Restaurant"]},
            {"title": "Belo", "rating": 4.8, "price": "$$$$", "type": "Fine dining restaurant"},
        ]
    return {"search_metadata": {}, "local_results": rows}


ARTICLE = """
'''Baixa''' is the centre. {{pagebanner|Baixa.jpg}}
==See==
* {{see | name=Estrela Garden | price=Free | content=Ducks. }}
* {{see
| name=[[Tile]] ''Museum'' | url=https://tiles.example/ | price=Adults {{EUR|8}}, children free | wikidata=Q1
| content=Five centuries of [[azulejo|tiles]].
}}
* {{see | name= | price= }}
<!-- * {{see | name=Pulled Down }} -->
==Eat==
===Budget===
* {{eat | name=A Tasca | price=Mains €10-14 | content=Portuguese home cooking, and good seafood. }}
===Splurge===
* {{listing | type=eat | name=Belo | price=Open since 1958 }}
==Drink==
* {{drink | name=Ginjinha }}
==Sleep==
* {{sleep | name=Hotel Tejo | price=Doubles from €95 }}
* {{sleep | name=Yes Hostel | price=€1 for a towel }}
"""
WIKIVOYAGE = {
    "batchcomplete": True,
    "query": {"pages": [{"title": "Lisbon/Baixa", "revisions": [{"slots": {"main": {"content": ARTICLE}}}]}]},
}


def overpass(*places: dict) -> dict:
    return {"elements": [{"type": "node", "id": number, "tags": tags} for number, tags in enumerate(places, 1)]}


OVERPASS = overpass(
    {"name": "Miradouro da Graça", "tourism": "viewpoint"},
    {"name": "Museu do Azulejo", "name:en": "Tile Museum", "tourism": "museum", "museum": "art", "wikidata": "Q1"},
    {"name": "El Sol", "amenity": "restaurant", "cuisine": "mexican;tex_mex"},
    {"name": "Hotel Real", "tourism": "hotel", "stars": "5", "dog": "no"},
    {"name": "Yes Hostel", "tourism": "hostel"},
)
