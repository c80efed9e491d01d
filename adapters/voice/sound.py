"""Decodes a recording, in whichever container its bytes show it to be, to what Whisper hears."""

from io import BytesIO

import av
import numpy as np
from numpy.typing import NDArray

from adapters.voice.errors import MOST_SECONDS, NOT_AUDIO, TOO_LONG, VoiceError

RATE = 16_000
HIGHEST_RATE = 384_000
"""The resampler's filter grows with the rate that a file claims, to gigabytes."""
Samples = NDArray[np.float32]

_OPTIONS = {
    # FFmpeg also reads playlists, which would let a sender name files and addresses for it to open.
    "format_whitelist": "aac,aiff,amr,caf,flac,matroska,mov,mp3,ogg,wav",
    # Probing would otherwise unpack a cover picture of any size.
    "max_pixels": "1000000",
}


def decode(recording: bytes) -> Samples:
    """Stops at the limit, so an hour that was packed small costs no more than two minutes do."""
    resampler = av.AudioResampler("s16", "mono", RATE)
    frames: list[av.AudioFrame] = []
    seconds = 0.0
    try:
        with av.open(BytesIO(recording), "r", options=_OPTIONS, metadata_errors="ignore") as container:
            for frame in container.decode(audio=0):
                if not 0 < frame.sample_rate <= HIGHEST_RATE:
                    raise VoiceError(NOT_AUDIO)
                seconds += frame.samples / frame.sample_rate
                if seconds > MOST_SECONDS + 1:  # Encoders pad, and apps round a length down.
                    raise VoiceError(TOO_LONG)
                frames += resampler.resample(frame)
            frames += resampler.resample(None)
        whole = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    except (av.FFmpegError, IndexError, OSError, ValueError):
        raise VoiceError(NOT_AUDIO) from None
    return whole.astype(np.float32) / np.float32(1 << 15)
