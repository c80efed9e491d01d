"""Fetches one page as a browser would, within a limit of time and of size."""

from dataclasses import dataclass

# Without it, addresses in the EU get a consent form in place of results.
_CONSENT = {"SOCS": "CAISNQgQEitib3FfaWRlbnRpdHlmcm9udGVuZHVpc2VydmVyXzIwMjQwMzE3LjA5X3AwGgJlbiADGgYIgLC_rwY"}
_MAX_REDIRECTS = 5


class TimedOutError(Exception):
    pass


class TooLargeError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Page:
    status: int
    url: str
    """Where the redirects ended."""
    text: str


def download(url: str, timeout: float, max_bytes: int) -> Page:
    """Raises TimedOutError, TooLargeError, or ConnectionError for any other failure to get a whole reply."""
    # Imported here because it loads a native library, which building a link does not need.
    from curl_cffi import CurlECode, CurlError, requests
    from curl_cffi.curl import CURL_WRITEFUNC_ERROR

    body = bytearray()

    def receive(chunk: bytes) -> int:
        body.extend(chunk)
        return CURL_WRITEFUNC_ERROR if len(body) > max_bytes else len(chunk)

    try:
        reply = requests.get(
            url,
            impersonate="chrome",
            cookies=_CONSENT,
            timeout=timeout,
            max_redirects=_MAX_REDIRECTS,
            content_callback=receive,
        )
    except CurlError as error:
        if len(body) > max_bytes:
            raise TooLargeError from error
        if error.code == CurlECode.OPERATION_TIMEDOUT:
            raise TimedOutError from error
        raise ConnectionError from error
    return Page(reply.status_code, reply.url, body.decode(errors="replace"))
