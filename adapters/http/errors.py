"""The ways in which a call fails. No message holds an address or a service's own words, which may carry a key."""

MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
"""What reading a reply of the wrong shape raises."""


class ServiceError(Exception):
    """The service gave no answer. The message says why, for the user."""


class RejectedError(ServiceError):
    """The service is up, and only this search came to nothing."""


class SpentError(ServiceError):
    """The call was not made, because the budget has no room for it."""


class BusyError(SpentError):
    """The call was not made, because the pace has no room for it just now."""


class CallError(Exception):
    """One attempt failed. A line acts on its kind, and says its `problem` after the service's name."""

    problem = "rejected the search"

    def __init__(self, problem: str | None = None) -> None:
        self.problem = problem or self.problem
        super().__init__(self.problem)


class NoAnswerError(CallError):
    """A passing fault, worth another attempt."""

    problem = "gave no answer"


class TimedOutError(CallError):
    problem = "took too long to answer"


class UnreadableError(CallError):
    problem = "sent a reply that I can't read"


class RefusedError(CallError):
    """The service wants no more calls for now."""

    problem = "is refusing requests"

    def __init__(self, problem: str | None = None, seconds: float | None = None) -> None:
        super().__init__(problem)
        self.seconds = seconds
