BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0004');
CREATE TABLE codes (
	digest TEXT NOT NULL, 
	purpose TEXT NOT NULL, 
	maker TEXT NOT NULL, 
	expires DATETIME NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "codes" VALUES('82e785192ab92ad67b2384a1d38a88d7ec3867d705fceeb2016e3337664e49bc','invite','telegram:42','2027-01-09 07:51:58.425821');
CREATE TABLE fare_cache (
	"key" TEXT NOT NULL, 
	seen DATETIME NOT NULL, 
	answer BLOB NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "fare_cache" VALUES('226f3edf327b422b0f58ac434116fe5f','2027-03-01 14:00:00.000000',X'78015D904D4BC4301086FF8ACCB985743FACF628CB1E5CC1C3AE275924D669882493324985A5F4BF3B69ED450881BC3CCFF04E46085D871CA1791FA167DB223423681F064AD0C0462928A01D9891DA9B046FE7034C057C8781096F8B16D178A4B43C025B6349C8E7E349D42F8CC9924E36E4EC7C7C9DB35E73C665FCA62ED5B6ACD4A5528DCAA7547BB985D2CCF607FF53DB957AF8A32C3B4B521A0E2F22D1E03F91E5B553FB3CC372CBBACB9B3C05B464EEEAFB7AC9B3F541DACF2ABAA461BA4ED702A26C963F014C08C6A1C01131775FBBAAEAA21ED71673D7ACB5C1F70E93889D7611A75FA65D6562');
CREATE TABLE inbox (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	platform TEXT NOT NULL, 
	lane TEXT NOT NULL, 
	rank INTEGER NOT NULL, 
	body JSON NOT NULL, 
	placeholder TEXT, 
	created DATETIME NOT NULL, 
	holder TEXT, 
	due DATETIME, 
	tries INTEGER NOT NULL, 
	strikes INTEGER NOT NULL
);
INSERT INTO "inbox" VALUES(1,'telegram','telegram:42',0,'{"key": "900", "sender": "42", "name": "", "address": {"platform": "telegram", "id": "42", "surface": "direct", "thread": null}, "sent": "2027-03-01T09:00:00-05:00", "text": "and back on the 9th, s''il vous pla\u00eet", "command": "", "tap": "", "voice": null, "event": null}',NULL,'2027-01-02 07:51:58.431412',NULL,NULL,0,0);
CREATE TABLE links (
	person TEXT NOT NULL, 
	user_id TEXT NOT NULL, 
	PRIMARY KEY (person)
);
INSERT INTO "links" VALUES('telegram:42','telegram:42');
INSERT INTO "links" VALUES('slack:U1','telegram:42');
CREATE TABLE members (
	person TEXT NOT NULL, 
	is_owner BOOLEAN NOT NULL, 
	name TEXT NOT NULL, 
	PRIMARY KEY (person)
);
INSERT INTO "members" VALUES('telegram:42',1,'Ana');
CREATE TABLE outbox (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	platform TEXT NOT NULL, 
	lane TEXT NOT NULL, 
	rank INTEGER NOT NULL, 
	body JSON NOT NULL, 
	placeholder TEXT, 
	created DATETIME NOT NULL, 
	holder TEXT, 
	due DATETIME, 
	tries INTEGER NOT NULL, 
	user_id TEXT NOT NULL
);
INSERT INTO "outbox" VALUES(1,'telegram','telegram:42:replies',0,'{"user": "telegram:42", "address": {"platform": "telegram", "id": "42", "surface": "direct", "thread": null}, "prompted": true, "reply": {"opening": [], "summary": "DEN -> BOS, Tue 4 May, 1 adult (your profile: no Spirit)", "cards": [], "sections": [], "closing": ["I''m watching this for a new low.", "The lowest fare now is $112.", "(Demo: flights and fares are invented.)"], "hints": [], "buttons": [[{"label": "Change watch", "calls": "Change #1", "url": ""}, {"label": "Stop watch", "calls": "Stop #1", "url": ""}]], "pictures": [], "files": [], "private": false}, "scene": "20e9ad029cbb2b031a5a", "picture": null, "file": null, "asked_in": null}','7','2027-01-02 07:51:57.268448',NULL,NULL,0,'telegram:42');
INSERT INTO "outbox" VALUES(2,'telegram','telegram:42:alerts',1,'{"user": "telegram:42", "address": {"platform": "telegram", "id": "42", "surface": "direct", "thread": null}, "prompted": false, "reply": {"opening": ["Fare drop: now $104, down from $112. You asked to hear of a new low."], "summary": "DEN -> BOS, Tue 4 May, 1 adult", "cards": [{"number": 1, "offer": {"price": {"amount": "104", "currency": "USD"}, "journeys": [{"segments": [{"origin": "DEN", "destination": "BNA", "departs": "2027-05-04T06:00:00-06:00", "arrives": "2027-05-04T09:20:00-05:00", "airline": "WN", "number": "1906", "aircraft": "Boeing 737", "airline_name": "Southwest"}, {"origin": "BNA", "destination": "BOS", "departs": "2027-05-04T15:05:00-05:00", "arrives": "2027-05-04T18:26:00-04:00", "airline": "WN", "number": "323", "aircraft": "Boeing 737", "airline_name": "Southwest"}]}], "source": "demo", "bags": 0, "basic": false, "refundable": false, "leg_prices": [], "converted_from": null, "seen": "2027-03-26T12:00:00-06:00", "invented": false}, "rows": [{"airlines": "Southwest", "day": "Tue 4 May", "times": "DEN 06:00 - BOS 18:26", "duration": "10h26", "stops": "1 stop (BNA 5h45)"}], "marks": ["demo, just now"], "unconfirmed": [], "links": ["https://www.google.com/travel/flights?tfs=CBwQAhoeEgoyMDI3LTA1LTA0agcIARIDREVOcgcIARIDQk9TQAFIAXABmAEC&hl=en&gl=US&curr=USD"], "buttons": [{"label": "Book", "calls": "", "url": "https://www.google.com/travel/flights?tfs=CBwQAhoeEgoyMDI3LTA1LTA0agcIARIDREVOcgcIARIDQk9TQAFIAXABmAEC&hl=en&gl=US&curr=USD"}]}], "sections": [], "closing": ["(Demo: flights and fares are invented.)"], "hints": ["Book: https://www.google.com/travel/flights?tfs=CBwQAhoeEgoyMDI3LTA1LTA0agcIARIDREVOcgcIARIDQk9TQAFIAXABmAEC&hl=en&gl=US&curr=USD"], "buttons": [[{"label": "See flights", "calls": "Find #1", "url": ""}, {"label": "Pause", "calls": "Pause #1", "url": ""}, {"label": "Change", "calls": "Change #1", "url": ""}, {"label": "Stop", "calls": "Stop #1", "url": ""}]], "pictures": [], "files": [], "private": false}, "scene": "cd60b593ca214056cbd3", "picture": null, "file": null, "asked_in": null}',NULL,'2027-01-02 07:51:58.280034',NULL,NULL,0,'telegram:42');
INSERT INTO "outbox" VALUES(3,'telegram','telegram:42:alerts',1,'{"user": "telegram:42", "address": {"platform": "telegram", "id": "42", "surface": "direct", "thread": null}, "prompted": false, "reply": null, "scene": "", "picture": {"title": "DEN to BOS, Tue 4 May", "currency": "USD", "prices": [["2027-03-01T09:00:00-05:00", "112"], ["2027-03-02T13:00:00-05:00", "130"], ["2027-03-03T13:00:00-05:00", "142"], ["2027-03-04T13:00:00-05:00", "125"], ["2027-03-05T13:00:00-05:00", "136"], ["2027-03-06T13:00:00-05:00", "136"], ["2027-03-07T13:00:00-05:00", "128"], ["2027-03-08T13:00:00-05:00", "131"], ["2027-03-09T13:00:00-05:00", "111"], ["2027-03-10T13:00:00-05:00", "110"], ["2027-03-11T13:00:00-05:00", "123"], ["2027-03-12T13:00:00-05:00", "108"], ["2027-03-13T13:00:00-05:00", "112"], ["2027-03-14T13:00:00-05:00", "122"], ["2027-03-15T13:00:00-05:00", "122"], ["2027-03-16T13:00:00-05:00", "140"], ["2027-03-17T13:00:00-05:00", "133"], ["2027-03-18T13:00:00-05:00", "125"], ["2027-03-19T13:00:00-05:00", "146"], ["2027-03-20T13:00:00-05:00", "133"], ["2027-03-21T13:00:00-05:00", "121"], ["2027-03-22T13:00:00-05:00", "122"], ["2027-03-23T13:00:00-05:00", "110"], ["2027-03-24T13:00:00-05:00", "118"], ["2027-03-25T13:00:00-05:00", "117"], ["2027-03-26T13:00:00-05:00", "104"]], "threshold": null, "typical": ["112", "150"], "kind": "chart"}, "file": null, "asked_in": null}',NULL,'2027-01-02 07:51:58.280218',NULL,NULL,0,'telegram:42');
CREATE TABLE prices (
	trip TEXT NOT NULL, 
	seen DATETIME NOT NULL, 
	cents BIGINT NOT NULL, 
	currency TEXT NOT NULL, 
	expires DATETIME NOT NULL, 
	PRIMARY KEY (trip, seen)
);
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-01 14:00:00.000000',11200,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-02 18:00:00.000000',13000,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-03 18:00:00.000000',14200,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-04 18:00:00.000000',12500,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-05 18:00:00.000000',13600,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-06 18:00:00.000000',13600,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-07 18:00:00.000000',12800,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-08 18:00:00.000000',13100,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-09 18:00:00.000000',11100,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-10 18:00:00.000000',11000,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-11 18:00:00.000000',12300,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-12 18:00:00.000000',10800,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-13 18:00:00.000000',11200,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-14 18:00:00.000000',12200,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-15 18:00:00.000000',12200,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-16 18:00:00.000000',14000,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-17 18:00:00.000000',13300,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-18 18:00:00.000000',12500,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-19 18:00:00.000000',14600,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-20 18:00:00.000000',13300,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-21 18:00:00.000000',12100,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-22 18:00:00.000000',12200,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-23 18:00:00.000000',11000,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-24 18:00:00.000000',11800,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-25 18:00:00.000000',11700,'USD','2027-05-05 06:00:00.000000');
INSERT INTO "prices" VALUES('22fbee5ef4df9b2be3d52940','2027-03-26 18:00:00.000000',10400,'USD','2027-05-05 06:00:00.000000');
CREATE TABLE receipts (
	digest TEXT NOT NULL, 
	created DATETIME NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "receipts" VALUES('390816500f4b30f0d9fedcdc4d8f4943','2027-01-02 07:51:58.430992');
CREATE TABLE scenes (
	id TEXT NOT NULL, 
	user_id TEXT NOT NULL, 
	body JSON NOT NULL, 
	created DATETIME NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "scenes" VALUES('20e9ad029cbb2b031a5a','telegram:42','{"calls": ["Change #1", "Stop #1"], "conversation": {"search": {"legs": [{"origins": ["DEN"], "destinations": ["BOS"], "date": "2027-05-04"}]}, "focus": "watch", "shown": [{"price": {"amount": "148", "currency": "USD"}, "journeys": [{"segments": [{"origin": "DEN", "destination": "BOS", "departs": "2027-05-04T17:10:00-06:00", "arrives": "2027-05-04T22:48:00-04:00", "airline": "WN", "number": "912", "aircraft": "Boeing 737 MAX 8", "airline_name": "Southwest"}]}], "source": "demo", "bags": 0, "basic": false, "refundable": false, "seen": "2027-03-01T09:00:00-05:00"}, {"price": {"amount": "160", "currency": "USD"}, "journeys": [{"segments": [{"origin": "DEN", "destination": "BOS", "departs": "2027-05-04T06:00:00-06:00", "arrives": "2027-05-04T11:47:00-04:00", "airline": "B6", "number": "918", "aircraft": "Airbus A220-300", "airline_name": "JetBlue"}]}], "source": "demo", "bags": 0, "basic": true, "refundable": false, "seen": "2027-03-01T09:00:00-05:00"}, {"price": {"amount": "162", "currency": "USD"}, "journeys": [{"segments": [{"origin": "DEN", "destination": "BOS", "departs": "2027-05-04T14:30:00-06:00", "arrives": "2027-05-04T20:19:00-04:00", "airline": "B6", "number": "924", "aircraft": "Airbus A321neo", "airline_name": "JetBlue"}]}], "source": "demo", "bags": 0, "basic": true, "refundable": false, "seen": "2027-03-01T09:00:00-05:00"}, {"price": {"amount": "191", "currency": "USD"}, "journeys": [{"segments": [{"origin": "DEN", "destination": "BOS", "departs": "2027-05-04T08:10:00-06:00", "arrives": "2027-05-04T13:46:00-04:00", "airline": "WN", "number": "908", "aircraft": "Boeing 737", "airline_name": "Southwest"}]}], "source": "demo", "bags": 0, "basic": false, "refundable": false, "seen": "2027-03-01T09:00:00-05:00"}, {"price": {"amount": "112", "currency": "USD"}, "journeys": [{"segments": [{"origin": "DEN", "destination": "BNA", "departs": "2027-05-04T06:00:00-06:00", "arrives": "2027-05-04T09:20:00-05:00", "airline": "WN", "number": "1906", "aircraft": "Boeing 737", "airline_name": "Southwest"}, {"origin": "BNA", "destination": "BOS", "departs": "2027-05-04T15:05:00-05:00", "arrives": "2027-05-04T18:26:00-04:00", "airline": "WN", "number": "323", "aircraft": "Boeing 737", "airline_name": "Southwest"}]}], "source": "demo", "bags": 0, "basic": false, "refundable": false, "seen": "2027-03-01T09:00:00-05:00"}], "last_watch_id": 1, "turns": 3}}','2027-01-02 07:51:57.267674');
INSERT INTO "scenes" VALUES('cd60b593ca214056cbd3','telegram:42','{"calls": ["Find #1", "Pause #1", "Change #1", "Stop #1"], "conversation": null}','2027-01-02 07:51:58.279794');
CREATE TABLE source_standings (
	source TEXT NOT NULL, 
	standing JSON NOT NULL, 
	PRIMARY KEY (source)
);
INSERT INTO "source_standings" VALUES('google, simulated','{"ahead": 5033281.6872365475, "named": 1803909600.0, "full_at": 1803909610.0, "paused_until": 0, "problem": "", "pauses": 0, "failures": 0, "trial_until": 0, "calls": {"20878": [1, 0]}}');
CREATE TABLE users (
	id TEXT NOT NULL, 
	profile JSON NOT NULL, 
	conversation JSON NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "users" VALUES('telegram:42','{"filters": {"not_airlines": ["NK"]}, "home": ["DEN"]}','{"search": {"legs": [{"origins": ["DEN"], "destinations": ["BOS"], "date": "2027-05-04"}]}, "focus": "watch", "shown": [{"price": {"amount": "148", "currency": "USD"}, "journeys": [{"segments": [{"origin": "DEN", "destination": "BOS", "departs": "2027-05-04T17:10:00-06:00", "arrives": "2027-05-04T22:48:00-04:00", "airline": "WN", "number": "912", "aircraft": "Boeing 737 MAX 8", "airline_name": "Southwest"}]}], "source": "demo", "bags": 0, "basic": false, "refundable": false, "seen": "2027-03-01T09:00:00-05:00"}, {"price": {"amount": "160", "currency": "USD"}, "journeys": [{"segments": [{"origin": "DEN", "destination": "BOS", "departs": "2027-05-04T06:00:00-06:00", "arrives": "2027-05-04T11:47:00-04:00", "airline": "B6", "number": "918", "aircraft": "Airbus A220-300", "airline_name": "JetBlue"}]}], "source": "demo", "bags": 0, "basic": true, "refundable": false, "seen": "2027-03-01T09:00:00-05:00"}, {"price": {"amount": "162", "currency": "USD"}, "journeys": [{"segments": [{"origin": "DEN", "destination": "BOS", "departs": "2027-05-04T14:30:00-06:00", "arrives": "2027-05-04T20:19:00-04:00", "airline": "B6", "number": "924", "aircraft": "Airbus A321neo", "airline_name": "JetBlue"}]}], "source": "demo", "bags": 0, "basic": true, "refundable": false, "seen": "2027-03-01T09:00:00-05:00"}, {"price": {"amount": "191", "currency": "USD"}, "journeys": [{"segments": [{"origin": "DEN", "destination": "BOS", "departs": "2027-05-04T08:10:00-06:00", "arrives": "2027-05-04T13:46:00-04:00", "airline": "WN", "number": "908", "aircraft": "Boeing 737", "airline_name": "Southwest"}]}], "source": "demo", "bags": 0, "basic": false, "refundable": false, "seen": "2027-03-01T09:00:00-05:00"}, {"price": {"amount": "112", "currency": "USD"}, "journeys": [{"segments": [{"origin": "DEN", "destination": "BNA", "departs": "2027-05-04T06:00:00-06:00", "arrives": "2027-05-04T09:20:00-05:00", "airline": "WN", "number": "1906", "aircraft": "Boeing 737", "airline_name": "Southwest"}, {"origin": "BNA", "destination": "BOS", "departs": "2027-05-04T15:05:00-05:00", "arrives": "2027-05-04T18:26:00-04:00", "airline": "WN", "number": "323", "aircraft": "Boeing 737", "airline_name": "Southwest"}]}], "source": "demo", "bags": 0, "basic": false, "refundable": false, "seen": "2027-03-01T09:00:00-05:00"}], "last_watch_id": 1, "turns": 3}');
INSERT INTO "users" VALUES('slack:U2','{}','{"planning": {"trip": {"origin": {"name": "Boston", "region": "Massachusetts", "country": "United States", "airports": ["BOS"], "position": [42.35843, -71.05977]}, "destinations": [{"city": {"name": "Chicago", "region": "Illinois", "country": "United States", "airports": ["ORD", "MDW"], "position": [41.85003, -87.65005]}}], "search": {"legs": [{"date": "2027-05-04"}, {"date": "2027-05-06"}], "returns": true}}, "plan": {"days": [{"date": "2027-05-04", "city": {"name": "Chicago", "region": "Illinois", "country": "United States", "airports": ["ORD", "MDW"], "position": [41.85003, -87.65005]}, "travel": {"origin": {"name": "Boston", "region": "Massachusetts", "country": "United States", "airports": ["BOS"], "position": [42.35843, -71.05977]}, "destination": {"name": "Chicago", "region": "Illinois", "country": "United States", "airports": ["ORD", "MDW"], "position": [41.85003, -87.65005]}, "by": {"price": {"amount": "80", "currency": "USD"}, "journeys": [{"segments": [{"origin": "BOS", "destination": "ORD", "departs": "2027-05-04T14:00:00-04:00", "arrives": "2027-05-04T15:16:00-05:00", "airline": "WN", "number": "1871", "aircraft": "Boeing 737", "airline_name": "Southwest"}]}], "source": "demo", "bags": 0, "basic": false, "refundable": false, "seen": "2027-03-01T09:00:00-05:00"}, "cost": "80", "leaves": 840, "arrives": 916}, "meals": [{"slot": "dinner", "city": {"name": "Chicago", "region": "Illinois", "country": "United States", "airports": ["ORD", "MDW"], "position": [41.85003, -87.65005]}, "listing": {"name": "Jade Plover Smokehouse", "price": {"amount": "28", "currency": "USD"}, "rating": 4.7, "credit": "Farebird''s demo guide (invented places)", "cuisines": ["BBQ"]}, "cost": "28"}], "night": {"stay": {"name": "Velvet Kestrel Inn", "price": {"amount": "160", "currency": "USD"}, "rating": 4.7, "credit": "Farebird''s demo guide (invented places)", "room": "private", "sleeps": 2, "minimum_nights": 1, "forbids": ["parties"]}, "cost": "160"}}, {"date": "2027-05-05", "city": {"name": "Chicago", "region": "Illinois", "country": "United States", "airports": ["ORD", "MDW"], "position": [41.85003, -87.65005]}, "meals": [{"slot": "breakfast", "city": {"name": "Chicago", "region": "Illinois", "country": "United States", "airports": ["ORD", "MDW"], "position": [41.85003, -87.65005]}, "listing": {"name": "Velvet Heron Cafe", "price": {"amount": "12", "currency": "USD"}, "rating": 4.1, "credit": "Farebird''s demo guide (invented places)", "cuisines": ["Cafe"]}, "cost": "12"}, {"slot": "lunch", "city": {"name": "Chicago", "region": "Illinois", "country": "United States", "airports": ["ORD", "MDW"], "position": [41.85003, -87.65005]}, "listing": {"name": "Jade Heron Cafe", "price": {"amount": "15", "currency": "USD"}, "rating": 4.7, "credit": "Farebird''s demo guide (invented places)", "cuisines": ["Cafe"]}, "cost": "15"}, {"slot": "dinner", "city": {"name": "Chicago", "region": "Illinois", "country": "United States", "airports": ["ORD", "MDW"], "position": [41.85003, -87.65005]}, "listing": {"name": "Crimson Dodo Green Kitchen", "price": {"amount": "32", "currency": "USD"}, "rating": 4.9, "credit": "Farebird''s demo guide (invented places)", "cuisines": ["Vegetarian"]}, "cost": "32"}], "outings": [{"slot": "morning", "city": {"name": "Chicago", "region": "Illinois", "country": "United States", "airports": ["ORD", "MDW"], "position": [41.85003, -87.65005]}, "listing": {"name": "Ivory Dodo Monument", "price": {"amount": "0", "currency": "USD"}, "rating": 4.5, "credit": "Farebird''s demo guide (invented places)", "kinds": ["Monument"]}, "cost": "0"}, {"slot": "afternoon", "city": {"name": "Chicago", "region": "Illinois", "country": "United States", "airports": ["ORD", "MDW"], "position": [41.85003, -87.65005]}, "listing": {"name": "Indigo Kestrel Park", "price": {"amount": "0", "currency": "USD"}, "rating": 4.6, "credit": "Farebird''s demo guide (invented places)", "kinds": ["Park"]}, "cost": "0"}], "night": {"stay": {"name": "Velvet Kestrel Inn", "price": {"amount": "160", "currency": "USD"}, "rating": 4.7, "credit": "Farebird''s demo guide (invented places)", "room": "private", "sleeps": 2, "minimum_nights": 1, "forbids": ["parties"]}, "cost": "160"}}, {"date": "2027-05-06", "city": {"name": "Boston", "region": "Massachusetts", "country": "United States", "airports": ["BOS"], "position": [42.35843, -71.05977]}, "travel": {"origin": {"name": "Chicago", "region": "Illinois", "country": "United States", "airports": ["ORD", "MDW"], "position": [41.85003, -87.65005]}, "destination": {"name": "Boston", "region": "Massachusetts", "country": "United States", "airports": ["BOS"], "position": [42.35843, -71.05977]}, "by": {"price": {"amount": "106", "currency": "USD"}, "journeys": [{"segments": [{"origin": "ORD", "destination": "BOS", "departs": "2027-05-06T09:55:00-05:00", "arrives": "2027-05-06T13:02:00-04:00", "airline": "AA", "number": "1402", "aircraft": "Airbus A321neo", "airline_name": "American"}]}], "source": "demo", "bags": 0, "basic": true, "refundable": false, "seen": "2027-03-01T09:00:00-05:00"}, "cost": "106", "leaves": 595, "arrives": 782}}], "currency": "USD"}}, "focus": "plan", "awaiting": "home", "history": [{"search": null, "profile": {}, "watches": []}], "turns": 1}');
CREATE TABLE watches (
	user_id TEXT NOT NULL, 
	id INTEGER NOT NULL, 
	search JSON NOT NULL, 
	threshold JSON NOT NULL, 
	paused BOOLEAN NOT NULL, address JSON, start JSON, standing JSON, zone TEXT, chat TEXT, lease TEXT, blocked BOOLEAN DEFAULT 0 NOT NULL, route TEXT DEFAULT '' NOT NULL, due DATETIME DEFAULT '2000-01-01 00:00:00.000000' NOT NULL, 
	PRIMARY KEY (user_id, id), 
	FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);
INSERT INTO "watches" VALUES('telegram:42',1,'{"legs": [{"origins": ["DEN"], "destinations": ["BOS"], "date": "2027-05-04"}]}','{}',0,'{"platform": "telegram", "id": "42"}','{"trip": "22fbee5ef4df9b2be3d52940", "seen": "2027-03-01T09:00:00-05:00", "fare": {"amount": "112", "currency": "USD"}, "wishes": ["economy", "0 not_airlines NK"]}','{"trip": "22fbee5ef4df9b2be3d52940", "wishes": ["economy", "0 not_airlines NK"], "first": {"amount": "112", "currency": "USD"}, "last": {"amount": "104", "currency": "USD"}, "told": {"amount": "104", "currency": "USD"}}','-0500','telegram:42',NULL,0,'DEN-BOS-2027-05-04','2027-03-27 00:49:01.000000');
CREATE INDEX ix_inbox_lane ON inbox (lane, id);
CREATE INDEX ix_inbox_rank ON inbox (rank, id);
CREATE INDEX ix_outbox_user_id ON outbox (user_id);
CREATE INDEX ix_outbox_rank ON outbox (rank, id);
CREATE INDEX ix_outbox_lane ON outbox (lane, id);
CREATE INDEX ix_receipts_created ON receipts (created);
CREATE INDEX ix_scenes_created ON scenes (created);
CREATE INDEX ix_scenes_user_id ON scenes (user_id);
CREATE INDEX ix_links_user_id ON links (user_id);
CREATE INDEX ix_codes_maker ON codes (maker);
CREATE INDEX ix_watches_chat ON watches (chat);
CREATE INDEX ix_watches_due ON watches (due);
CREATE INDEX ix_watches_route ON watches (route, due);
CREATE INDEX ix_prices_expires ON prices (expires);
CREATE INDEX ix_fare_cache_seen ON fare_cache (seen);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('outbox',3);
INSERT INTO "sqlite_sequence" VALUES('inbox',1);
COMMIT;
