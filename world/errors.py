"""Errors whose text is written for the user, and is shown as it is."""


class ValuecraftError(Exception):
    exit_code = 1


class InputError(ValuecraftError, ValueError):
    """A bad file or option. The text gives the place, the cause and the mend."""

    exit_code = 2


class UnboundedError(ValuecraftError):
    """The values grow to +∞, so there is no answer to give."""
