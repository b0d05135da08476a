"""Headings that say a column tells who someone is, in English or Japanese."""

import re
import unicodedata

_PERSON = (
    "(?:pupil|student|child|learner|candidate|participant|respondent|teacher|parent|guardian|patient|player"
    "|user|employee|customer|member|person)"
)
_PERSON_JA = "(?:生徒|児童|学生|回答者|参加者|保護者|担任|教員|先生|選手|患者|ユーザー?)"
_WHICH_NAME = "(?:first|last|full|given|family|middle|preferred|display|sur|fore|nick)"
_NUMBER = "(?:number|num|no|nr|id|id number|code|#)"
_ASKING = f"(?:please )?(?:(?:what is|what s|enter|write|type) )?(?:your )?(?:{_PERSON}(?: s|s)? ?)?"
_ASKING_JA = f"(?:あなたの|自分の)?(?:{_PERSON_JA}の?)?"
_PERSONAL = re.compile(
    f"{_ASKING}(?:{_WHICH_NAME} ?)?names?(?: of (?:the )?{_PERSON}s?)?"
    f"|{_ASKING}(?:(?:pupil|student|candidate|roll|seat) ?{_NUMBER}|(?:school )?e ?mail ?address"
    "|time ?stamp|ip ?address)"
    f"|{_ASKING_JA}(?:お?名前|お?なまえ|姓名?|名|苗字|名字|ふりがな|フリガナ|よみがな|ニックネーム|フルネーム"
    "|.{0,10}氏名(?:カナ|かな)?|.{0,10}(?:学籍|出席|受験|生徒|児童|学生) ?(?:番号|id|no)"
    "|e?メール ?アドレス|メアド|タイムスタンプ)(?:は(?:何ですか)?|を.*)?"
)
_PERSONAL_OR_QUESTION = re.compile(f"pupil|student|{_ASKING}e ?mail|生徒|児童|学生|e?メール")
_ADDRESS = re.compile(r"mail|address|stamp|メール|メアド|スタンプ")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ASIDE = re.compile(r"[(\[【][^()\[\]【】]*[)\]】]")
_AND = re.compile(r" and |[/&,・、]")
_WORD = re.compile(r"[^\W\d_]+|#")
_LONGEST = 200


def is_personal(heading: str) -> bool:
    """Whether a heading asks who someone is, as `Name` and `Student no.` do but `species name` does not."""
    return any(_PERSONAL.fullmatch(_words(part)) for part in _AND.split(_plain(heading)))


def may_be_personal(heading: str) -> bool:
    """Whether a heading is one like `Student` or `E-mail`, which can also head a column of yes and no."""
    return bool(_PERSONAL_OR_QUESTION.fullmatch(_words(_plain(heading))))


def may_name_rows(heading: str) -> bool:
    """Whether a personal column could label rows for a class to see, as an address should not."""
    return not _ADDRESS.search(_plain(heading))


def _plain(heading: str) -> str:
    text = unicodedata.normalize("NFKC", heading[:_LONGEST])
    return _WORD_BREAK.sub(" ", _ASIDE.sub(" ", text)).lower()


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text))
