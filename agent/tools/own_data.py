"""A user's rights over what is kept: to have a copy, to have it deleted, and to share it between platforms."""

import json

from agent.account import Account
from agent.replies.attachments import File
from agent.replies.buttons import Button
from agent.tools.turn import Turn
from agent.watching.history import history_of

ERASE_QUESTION = "Delete your profile, your watches and our conversation for good? This can't be undone."


def _export(turn: Turn, is_demo: bool) -> File:
    account = Account(profile=turn.profile, watches=turn.watches, conversation=turn.before)
    kept = account.model_dump(mode="json", exclude_none=True)
    for watch, fields in zip(turn.watches, kept["watches"], strict=True):
        fields["prices"] = [
            {"seen": price.seen.isoformat(), "amount": str(price.fare.amount), "currency": price.fare.currency}
            for price in history_of(watch, turn.profile, is_demo, turn.prices)
        ]
    return File("farebird-data.json", json.dumps(kept, indent=2, ensure_ascii=False))


def handle_own_data(turn: Turn, is_demo: bool) -> None:
    # Only a plain yes deletes: "yes, and make it nonstop" is about something else.
    answer = turn.calls[0].verb if turn.before.awaiting == "erase" and len(turn.calls) == 1 else None
    if answer in ("Yes", "No"):
        turn.calls.clear()
        turn.errand = "erase" if answer == "Yes" else None
        turn.ran("erase", "Done: I've deleted everything that I kept about you." if turn.errand else "Nothing deleted.")
    if turn.take("Export"):
        turn.reply.private = True
        turn.reply.files.append(_export(turn, is_demo))
        turn.ran("export", "Here is everything that I keep about you.")
    if turn.take("Erase"):
        turn.reply.private, turn.awaiting = True, "erase"
        turn.ran("erase", ERASE_QUESTION)
        turn.reply.hints.append('Say "yes" to delete, or "no".')
        turn.reply.buttons.append([Button("Delete everything", "Yes"), Button("Keep it", "No")])
    if turn.take("Link"):
        turn.errand = "link" if turn.address else None
        turn.ran("link", "Let's link your accounts." if turn.address else "Ask for that in Slack or in Telegram.")
