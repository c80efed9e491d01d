"""Fetches one page as a browser would, within a limit of time and of size."""

from adapters.http.errors import NoAnswerError, TimedOutError, UnreadableError
from adapters.http.fetch import UNREACHABLE, Page, Request

# Without it, addresses in the EU get a consent form in place of results.
_CONSENT = {"SOCS": "CAISNQgQEitib3FfaWRlbnRpdHlmcm9udGVuZHVpc2VydmVyXzIwMjQwMzE3LjA5X3AwGgJlbiADGgYIgLC_rwY"}
_MAX_REDIRECTS = 5


def download(request: Request, timeout: float, max_bytes: int) -> Page:
    """In place of `fetch`, since Google only answers what looks like a browser down to its TLS handshake."""
    # Imported here because it loads a native library, which building a link does not need.
    from curl_cffi import CurlECode, CurlError, requests
    from curl_cffi.curl import CURL_WRITEFUNC_ERROR

    body = bytearray()

    def receive(chunk: bytes) -> int:
        body.extend(chunk)
        return CURL_WRITEFUNC_ERROR if len(body) > max_bytes else len(chunk)

    try:
        reply = requests.get(
            request.url,
            impersonate="chrome",
            cookies=_CONSENT,
            timeout=timeout,
            max_redirects=_MAX_REDIRECTS,
            content_callback=receive,
        )
    except CurlError as error:
        if len(body) > max_bytes:
            raise UnreadableError from error
        if error.code == CurlECode.OPERATION_TIMEDOUT:
            raise TimedOutError from error
        raise NoAnswerError(UNREACHABLE) from error
    return Page(reply.status_code, body.decode(errors="replace"), url=reply.url)
