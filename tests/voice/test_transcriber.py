"""The notes were spoken by Piper's synthetic voices en_US-ljspeech-medium and en_US-john-medium."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.voice import errors
from adapters.voice.sound import RATE, decode
from adapters.voice.transcriber import Transcriber, VoiceError, check_claims
from bot.settings import Settings

NOTES = {path.name: path.read_bytes() for path in (Path(__file__).parent / "notes").iterdir()}
MODEL = "openai/whisper-tiny"


def encoded(sound, container="wav", codec="pcm_s16le", rate=RATE, layout="mono"):
    with av.open(written := BytesIO(), "w", container) as output:
        stream = output.add_stream(codec, rate=rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(sound[None].astype(np.float32), "flt", "mono")
        frame.sample_rate = RATE
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return written.getvalue()


def refusal(transcriber, audio):
    with pytest.raises(VoiceError) as caught:
        transcriber.transcribe(audio)
    return str(caught.value)


@pytest.fixture(scope="module")
def transcriber():
    return Transcriber(MODEL, Settings().cache_dir, 1)


@pytest.mark.parametrize("name", ["trip.ogg", "trip.m4a"])
def test_a_note_is_heard_once(transcriber, name):
    text = transcriber.transcribe(NOTES[name])
    assert text.count("Boston to Lisbon") == 1 and "May 3" in text


@pytest.mark.parametrize(("container", "codec"), [("webm", "libopus"), ("mp3", "libmp3lame"), ("flac", "flac")])
def test_other_containers_in_stereo(transcriber, container, codec):
    audio = encoded(decode(NOTES["trip.ogg"]), container, codec, 48_000, "stereo")
    assert "Boston to Lisbon" in transcriber.transcribe(audio)


def test_words_after_a_long_pause_are_heard_and_none_are_invented(transcriber):
    sound = np.concatenate([decode(NOTES["trip.ogg"]), np.zeros(40 * RATE), decode(NOTES["return.ogg"])])
    text = transcriber.transcribe(encoded(sound))
    assert "Lisbon" in text and "Tokyo" in text and len(text) < 160


def test_speech_longer_than_one_window_is_heard_to_its_end(transcriber):
    assert len(decode(NOTES["wedding.ogg"])) > 30 * RATE
    text = transcriber.transcribe(NOTES["wedding.ogg"]).lower()
    assert all(words in text for words in ("my sister", "chicago to seattle", "last time", "thanks a lot"))


def test_threads_that_start_together_on_an_empty_cache_each_hear_their_own(tmp_path):
    fresh = Transcriber(MODEL, tmp_path / "cache", 1)
    with ThreadPoolExecutor(4) as pool:
        texts = pool.map(fresh.transcribe, [NOTES["trip.m4a"], NOTES["return.ogg"]] * 2)
    assert [("Lisbon" in text, "Tokyo" in text) for text in texts] == [(True, False), (False, True)] * 2


@pytest.mark.parametrize(
    "sound",
    [np.zeros(3 * RATE), np.zeros(10), np.random.default_rng(1).normal(0, 0.1, 3 * RATE), np.sin(np.arange(RATE) / 6)],
    ids=["silence", "click", "hiss", "tone"],
)
def test_sound_without_speech(transcriber, sound):
    assert refusal(transcriber, encoded(sound)) == errors.NO_SPEECH


@pytest.mark.parametrize(
    "audio", [b"", b"<html>Sign in</html>", b"\x89PNG\r\n\x1a\n", NOTES["trip.m4a"][:2000]], ids=len
)
def test_what_is_not_audio(transcriber, audio):
    assert refusal(transcriber, audio) == errors.NOT_AUDIO


def test_a_rate_that_no_recorder_uses_is_refused_before_resampling(transcriber):
    audio = encoded(np.zeros(10 * RATE)).replace(RATE.to_bytes(4, "little"), (9_999_991).to_bytes(4, "little"), 1)
    assert refusal(transcriber, audio) == errors.NOT_AUDIO


def test_a_playlist_opens_no_file(transcriber, tmp_path, monkeypatch):
    (tmp_path / "other.ogg").write_bytes(NOTES["trip.ogg"])
    monkeypatch.chdir(tmp_path)
    assert refusal(transcriber, b"ffconcat version 1.0\nfile other.ogg\n") == errors.NOT_AUDIO


@given(st.sampled_from(["trip.ogg", "trip.m4a"]), st.floats(0, 1), st.binary(min_size=1, max_size=8))
def test_a_damaged_file_is_decoded_or_refused(name, where, damage):
    at = int(where * len(note := NOTES[name]))
    try:
        assert decode(note[:at] + damage + note[at + len(damage) :]).size
    except VoiceError as error:
        assert str(error) in (errors.NOT_AUDIO, errors.TOO_LONG)


def test_the_limits_hold_on_the_recording_itself(transcriber):
    assert len(decode(encoded(np.zeros(errors.MOST_SECONDS * RATE), "flac", "flac"))) == errors.MOST_SECONDS * RATE
    assert refusal(transcriber, encoded(np.zeros((errors.MOST_SECONDS + 2) * RATE), "flac", "flac")) == errors.TOO_LONG
    assert refusal(transcriber, NOTES["trip.ogg"].ljust(errors.MOST_BYTES + 1)) == errors.TOO_LARGE


def test_a_claim_over_a_limit_is_refused_before_any_download():
    check_claims(errors.MOST_BYTES, errors.MOST_SECONDS)
    with pytest.raises(VoiceError, match="minutes"):
        check_claims(None, errors.MOST_SECONDS + 1)


def test_a_model_that_cannot_be_had_is_explained_in_the_log(tmp_path, caplog):
    assert refusal(Transcriber(str(tmp_path), tmp_path, 1), NOTES["trip.ogg"]) == errors.NO_MODEL
    assert "FAREBIRD_WHISPER_MODEL" in caplog.text


def test_without_the_extra():
    code = "from adapters.voice.transcriber import Transcriber; Transcriber('', '', 1).transcribe(b'')"
    # -S leaves out every installed package.
    done = subprocess.run(
        [sys.executable, "-S", "-c", code], cwd=Path(__file__).parents[2], capture_output=True, text=True
    )
    assert errors.NOT_INSTALLED in done.stderr
