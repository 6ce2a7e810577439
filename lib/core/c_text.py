"""What the scripts that print C share."""


def quote(text: str) -> str:
    """As a C string. Question marks are escaped so that none starts a trigraph."""
    return '"' + "".join(chr(byte) if 32 <= byte < 127 and byte not in b'"?\\' else f"\\{byte:03o}"
                         for byte in text.encode()) + '"'
