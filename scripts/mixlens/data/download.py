"""Fetching a pinned file."""

import hashlib
import urllib.request
from pathlib import Path

from mixlens.core.settings.reading import Download
from mixlens.errors import InputError
from mixlens.sheet.files import MAX_BYTES

TIMEOUT_SECONDS = 30


def fetch(download: Download, destination: Path) -> bytes:
    """Return the file's content if its hash is the pinned one."""
    by_hand = f"Save {download.url} as {destination}, and run again."
    try:
        with urllib.request.urlopen(download.url, timeout=TIMEOUT_SECONDS) as response:
            content: bytes = response.read(MAX_BYTES)
    except OSError as error:
        raise InputError(destination, f"the download failed ({error}). {by_hand}") from None
    if (found := hashlib.sha256(content).hexdigest()) != download.sha256:
        problem = f"{download.url} has the SHA-256 {found}, not the pinned {download.sha256}."
        raise InputError(destination, problem)
    return content
