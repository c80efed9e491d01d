"""Rebuilds agent/understanding/words.txt: `python -m training.words`.

The list is the base model's whole lower-case words, and what the examples use outside their names.
"""

import json
import re
from collections import Counter
from importlib.resources import files
from pathlib import Path

from adapters.models.base import SHIPPED_BASE
from agent.understanding.text import clean
from agent.world.airlines import airlines
from agent.world.places import gazetteer
from grammars.clauses import parse
from grammars.gbnf import SLOTS
from training.labels import written_lines
from training.variation import ASIDES

# Words that the examples are too few to show, and that are also a busy airport or an airline.
ALSO = """
ace ada add age ago aid all amp and ant any apt are arm art ash ask ate awe axe aye bad bag bah ban bar bat bay bed
bee beg bet bid big bin bio bit bob bog boo bow box boy bra bro brb btw bud bug bun bus but buy cab can cap car cat cop
cos cow cry cub cup cut dab dad dam day den did die dig dim dip doc doe dog dot dry dub dud due duh dye ear eat egg ego
elf end era eta eve eye fab fan far fat fax fed fee few fig fin fir fit fix flu fly fog for fox fry fun fur gap gas gay
gel gem get gig gin god got gum gun gut guy gym had ham has hat hay hen her hey hid him hip his hit hog hop hot how hub
hue hug huh hum hut ice idk ill imo ink inn ion its ivy jam jar jaw jet job joe jog joy jug key kid kin kit lab lad lag
lap law lay led leg let lid lie lip lit log lol lot low mad man map mat max may meh men met mid mil mix mob mom mop mud
mug mum nag nah nan nap net new nil nod nor not now nun nut oak oar odd off oil old omg one opt our out owe owl own pad
pal pan par pat paw pay pea pen per pet pie pig pin pit pls plz pod pop pot pro pub pun pup put rag ram ran rap rat raw
red rep rib rid rig rim rip rob rod rot row rub rug rum run sad sat saw say sea see set sew she shy sin sip sir sis sit
six ski sky son spa spy sub sue sum sun tab tad tag tan tap tax tbh tea ten the tho thx tie til tin tip toe ton too top
tot toy try tub tug two ugh umm use van vat vet via vip vow wag war was wax way web wed wee wet who why wig win wit won
wow wtf yay yea yep yes yet you yup zip zoo
ac ad ah ai am an as at aw ay be by do eh em en er ex fr go ha he hi hm hr id if ig im in is it la lo ma me mi mr ms my
nd nm no np of oh oi ok on op or ow oz pa pe pm pp re rd rn rs rt so st ta th to ty uh um up ur us vs we ya ye yo yr
american canadian french german turkish swiss japanese korean malaysian ethiopian hawaiian indian italian mexican
china japan turkey chile jordan victoria george hope marco march april june august
"""


def _is_big_name(word: str) -> bool:
    places = gazetteer().names.get(word, ())
    return bool(places and places[0].rank > 0.1) or any(word == a.name.lower() for a in airlines().values())


def main() -> None:
    vocabulary = json.loads((SHIPPED_BASE.download() / "tokenizer.json").read_text(encoding="utf-8"))["model"]["vocab"]
    words = {token[1:] for token in vocabulary if re.fullmatch("Ġ[a-z]{4,}", token)}
    used: Counter[str] = Counter()
    named: Counter[str] = Counter()
    for _, text, clauses in written_lines():
        names = [clause.value for clause in parse(clauses) if {"place", "date"} & {*SLOTS[clause.verb]}]
        chosen = set(re.findall("[a-z]+", clean(" ".join(names)).lower()))
        named.update(chosen)
        used.update(set(re.findall(r"\b[a-z]+\b", clean(text).replace("'", ""))) - chosen)
    used.update(re.findall(r"\b[a-z]+\b", ASIDES.read_text(encoding="utf-8").replace("'", "")))
    known = gazetteer()
    for word, count in used.items():
        is_name = word in known.names or word in known.codes or word.upper() in airlines()
        if count > 2 * named[word] and count >= 2 + is_name:
            words.add(word)
    words -= {word for word in words if _is_big_name(word) and named[word] > 3 * used[word]}
    words |= {
        *ALSO.split(),
        "lan",
        "thy",
        "eva",
        "viva",
        "peach",
        "thai",
        "nice",
        "split",
        "spirit",
        "frontier",
        "united",
        "delta",
        "breeze",
        "porter",
        "virgin",
    }
    Path(str(files("agent.understanding") / "words.txt")).write_text("\n".join(sorted(words)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
