"""The limits on a voice note, and what to tell someone whose note cannot be heard."""

MOST_BYTES = 10_000_000
MOST_SECONDS = 120

NOT_INSTALLED = "I can't listen to voice notes here, so please type it. Whoever runs me can install farebird[voice]."
NO_MODEL = "I can't listen to voice notes just now. Could you type it?"
TOO_LARGE = f"That recording is over {MOST_BYTES // 10**6} MB. Could you send a shorter one, or type it?"
TOO_LONG = f"That recording is over {MOST_SECONDS // 60} minutes. Could you send a shorter one, or type it?"
NOT_AUDIO = "I couldn't play that file. Could you record a voice note, or type it?"
NO_SPEECH = "I didn't hear any words in that. Could you try again, or type it?"


class VoiceError(Exception):
    """The message is the reply to the sender."""
