"""Decodes a file's bytes, and refuses files that are not text."""

import re

from charset_normalizer import from_bytes
from charset_normalizer.utils import iana_name

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.kinds.cells import shorten
from wakagi.table.notices import Action, Notice
from wakagi.table.options import ReadOptions

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp932": "Shift_JIS (CP932)",
    "euc_jp": "EUC-JP",
    "cp1252": "Windows-1252",
    "gb18030": "GB18030",
    "big5": "Big5",
    "cp949": "CP949",
}
_DETECTED = ["utf_8", "utf_16", "cp932", "euc_jp", "cp1252"]
_UTF_16 = ["utf_16", "utf_16_le", "utf_16_be"]  # the last two have no byte-order mark
# Files called Shift_JIS are in practice Microsoft's superset of it.
_SAME_AS = {"shift_jis": "cp932", "utf_8_sig": "utf_8"}
_PICTURE_OR_PDF = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|%PDF-|RIFF....WEBP|....ftyp(?:hei|avi|mif)", re.DOTALL
)
_MARKUP = re.compile(
    r'\s*(?:<(?:!doctype|html|\?xml|svg|table)\b|\{\\rtf|(?:\[\s*)?\{\s*"[^"\n]*"\s*:)', re.I
)
_NOT_ASCII = re.compile("[^\0-\x7f]")
_CONTROL = re.compile("[\0-\x08\x0e-\x19]")


def decode(data: bytes, encoding: str | None) -> tuple[str, str, list[Notice]]:
    """The text, its encoding, and a notice if there was too little to go on."""
    if _PICTURE_OR_PDF.match(data):
        raise UserError(
            Message("This is a picture or a PDF, not a table. Use a CSV or Excel file, or paste the cells.")
        )
    codec = _codec(encoding) if encoding else None
    candidates = _DETECTED if codec is None else _UTF_16 if codec == "utf_16" else [codec]
    # Tables look like noise to a measure made for prose, so no amount of it rules an encoding out.
    matches = from_bytes(data, cp_isolation=candidates, threshold=100.0, preemptive_behaviour=False)
    # Text is hardly ever valid UTF-8 by accident, though on a few words another reading can score better.
    for match in matches:
        if "utf_8" in match.could_be_from_charset:
            return str(match), "utf_8", []
    if (best := matches.best()) is not None:
        text = str(best)
        doubtful = not codec and len(matches) > 1 and len(set(_NOT_ASCII.findall(text, 0, 100_000))) <= 8
        return (
            text,
            codec or best.encoding,
            [_encoding_notice(best.encoding, matches[1].encoding)] if doubtful else [],
        )
    if codec:
        raise UserError(
            Message(
                "The file cannot be read as %(encoding)s. Choose another encoding.",
                encoding=ENCODINGS.get(codec, codec),
            )
        )
    raise _not_text()


def plain_text(text: str) -> bytes:
    """The text as UTF-8, without byte-order or end-of-file marks. Refuses what cannot be a table."""
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    if len(_CONTROL.findall(text, 0, 4096)) > 2:
        raise _not_text()
    if (position := text.find("\0")) >= 0:
        line = 1 + max(text.count("\n", 0, position), text.count("\r", 0, position))
        raise UserError(
            Message("Line %(line)s holds a NUL character. Remove it, or choose another encoding.", line=line)
        )
    if _MARKUP.match(text[:4096]):
        raise UserError(
            Message(
                "This is a web page, JSON or another kind of document, not a table. "
                "Open it, then copy the cells and paste them here."
            )
        )
    return text.encode(errors="replace")


def _codec(encoding: str) -> str:
    name = iana_name(encoding, strict=False)
    name = _SAME_AS.get(name, name)
    try:
        iana_name(name)
        b"ab".decode(name, "ignore")
    except (LookupError, ValueError):
        raise UserError(Message("There is no encoding named “%(name)s”.", name=shorten(encoding))) from None
    return name


def _encoding_notice(chosen: str, other: str) -> Notice:
    return Notice(
        Message(
            "The file was read as %(encoding)s. Check that its text looks right.", encoding=ENCODINGS[chosen]
        ),
        action=Action(
            Message("Read as %(encoding)s", encoding=ENCODINGS[other]), ReadOptions(encoding=other)
        ),
    )


def _not_text() -> UserError:
    return UserError(
        Message(
            "This file is not text in a known encoding, nor a workbook. "
            "Choose its encoding, or save it as CSV (UTF-8)."
        )
    )
