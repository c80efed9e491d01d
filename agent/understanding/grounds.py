"""Words without which a call is hardly ever right. Such calls have no span, so the grammar cannot hold them back."""

import re
from collections.abc import Sequence

from agent.understanding.calls import Call
from agent.understanding.message import Message

_GROUNDS = {
    "Always": r"alway|ever|usual|normal|general|typical|default|habit|rule|polic|hate|loath|detest|stand|futur|forward"
    r"|now on|here on|perm|remem|save|stor|note|record|profile|prefer|again|all |any |trips|fly|flies|i l[io]|tend",
    "Nearby": r"airp|apt|near|nrby|close|round|about|area|within|vicin|neighb|radius|mile|km|alt|region|wide|broad",
    "Stop": r"stop|cancel|del|remov|drop|kill|end|rid|no\b|n'?t\b|not|off|forg|un|book|bought|enough|clear|scra|bin"
    r"|quit|can go|down|activ|cxl|ditch|done|los|clos|wipe|eras|dis|nix|axe|out|away|mind|retire|termin"
    r"|finish|shut|got|rm\b|nuke|sorted|suppr|elimin|annul|abort|abandon|trash|cease|halt",
    "Room": r"room|shar|entire|whole|priva|dorm|hostel|own|apart|house|home|flat|selves|self|strang|place|bed|villa",
    "Sort price": r"ch[ea]+p|low|least|less|fare|price|cost|\$|expens|bargain|budget|afford|money|deal|econ|sort|rank",
    "Sort duration": r"fast|quick|short|time|durat|speed|rapid|least|less|long|length|hours",
    "Sort departure": r"earl|first|1st|soon|asap|next (?!month|week)|order|sort|list|chronolog|dep|late",
    "Sort arrival": r"earl|first|1st|soon|arr|land|touch|eta|get",
    "Sort latest": r"late|last|final|ultim|earl",
    "Cabin business": r"bu[si]|bi[sz]|\b[jc]\b|class|flat|club|exec|polaris",
    "Cabin first": r"first|1st|\bf\b|class",
    "Not basic": r"basic|\bbe\b|bare|light|saver",
    "Only refundable": r"ref|money|cancel|flex",
}


def ungrounded(message: Message, calls: Sequence[Call]) -> set[str]:
    """What the line claims that no word of the message hints at."""
    claims = {name for call in calls for name in (call.verb, f"{call.verb} {call.word}")}
    if claims & {"To", "On"}:
        # On its own, a standing wish is worded too freely to check.
        claims |= {prefix for call in calls for prefix in call.prefixes}
    return {claim for claim in claims & _GROUNDS.keys() if not re.search(_GROUNDS[claim], message.shown)}
