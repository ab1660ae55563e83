"""Numbers as a book prints them."""

import re

_HYPHEN_AS_MINUS = re.compile(r"-(?=[\d∞])")


def with_minus_signs(text: str) -> str:
    return _HYPHEN_AS_MINUS.sub("−", text)
