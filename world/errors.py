"""Errors whose text is written for the user, and is shown as it is."""

TOO_LITTLE_MEMORY = "There is too little memory for this level. Close other programs, or shrink it."


class ValuecraftError(Exception):
    exit_code = 1


class InputError(ValuecraftError, ValueError):
    """A bad file or option. The text gives the place, the cause and the mend."""

    exit_code = 2


class UnboundedError(ValuecraftError):
    """The values grow to +∞, so there is no answer to give."""
