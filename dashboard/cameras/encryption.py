"""Camera addresses and passwords are stored encrypted, under a key derived from the secret key."""

import json
from base64 import urlsafe_b64encode
from functools import cache
from typing import Any

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.utils.crypto import salted_hmac


@cache
def cipher(secret: str) -> Fernet:
    key = salted_hmac("sitesafety.camera-passwords", "", secret, algorithm="sha256").digest()
    return Fernet(urlsafe_b64encode(key))


def seal(value: Any) -> str:
    return cipher(settings.SECRET_KEY).encrypt(json.dumps(value).encode()).decode()


def unseal(token: str, max_age_s: int | None = None) -> Any:
    """None if it is too old, or was not sealed under this secret key."""
    try:
        return json.loads(cipher(settings.SECRET_KEY).decrypt(token.encode(), max_age_s))
    except InvalidToken:
        return None


def resealed(token: str, old_secret: str) -> str:
    """As it is, if that secret did not seal it."""
    try:
        return MultiFernet([cipher(settings.SECRET_KEY), cipher(old_secret)]).rotate(token).decode()
    except InvalidToken:
        return token
