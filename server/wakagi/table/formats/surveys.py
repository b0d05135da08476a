"""What the exports of Google Forms, Microsoft Forms, SurveyMonkey and Qualtrics hold besides the answers."""

import re
from collections.abc import Sequence

from wakagi.table.column import tidy_name
from wakagi.table.texts import Texts, pack

# SurveyMonkey puts these under a question that has a single column.
ANSWER_LABELS = frozenset(["Response", "Open-Ended Response"])

# Headings are compared in lower case, without spaces or underscores.
# Two headings that identify a service's export, each in English and Japanese.
_SIGNS = {
    "google": ({"timestamp", "タイムスタンプ"}, {"totalscore", "総得点", "合計点"}),
    "microsoft": ({"id"}, {"completiontime", "完了時刻"}),
    "surveymonkey": ({"respondentid", "回答者id"}, {"collectorid", "コレクターid"}),
    "qualtrics": ({"startdate", "開始日"}, {"responseid", "回答id"}),
}
_ADDED = {
    "google": re.compile(r"username|ユーザー名|.*\[(?:score|feedback|スコア|フィードバック)\]"),
    "microsoft": re.compile(
        "id|(?:start|completion|lastmodified|gradeposted)time|email|quizfeedback|(?:points|feedback)-.*"
        "|(?:開始|完了|最終変更)時刻|メール|クイズのフィードバック|(?:点数|フィードバック)-.*"
    ),
    "surveymonkey": re.compile(
        r"(?:respondent|collector|回答者|コレクター)id|(?:start|end)date|date(?:created|modified)|ipaddress"
        r"|custom(?:data)?\d*|開始日|終了日|ipアドレス"
    ),
    "qualtrics": re.compile(
        r"(?:start|end|recorded)date|status|response(?:type|id|set)|ipaddress|progress|duration\(inseconds\)"
        r"|finished|recipient(?:firstname|lastname|email)|external(?:data)?reference|distributionchannel"
        r"|location(?:latitude|longitude|accuracy)|userlanguage"
        r"|開始日|終了日|記録日|回答id|回答タイプ|ipアドレス|進捗状況"
    ),
}


def added_columns(headings: Sequence[str]) -> list[int]:
    """The positions of the columns that the service added: times, addresses, and each question's points."""
    keys = ["".join(heading.lower().replace("_", "").split()) for heading in headings]
    for service, signs in _SIGNS.items():
        if all(sign.intersection(keys) for sign in signs):
            return [position for position, key in enumerate(keys) if _ADDED[service].fullmatch(key)]
    return []


def is_second_header(first: list[str], second: list[str]) -> bool:
    """Whether the second row qualifies the first, as in SurveyMonkey, where no data row lacks its id."""
    labels = sum(text in ANSWER_LABELS for text in second)
    if not first[0] or not ANSWER_LABELS.isdisjoint(first) or (second[0] and (all(second) or labels < 2)):
        return False
    unnamed = [lower for upper, lower in zip(first, second, strict=True) if not upper]
    return labels > 0 or (bool(added_columns(first)) and all(unnamed))


def ticked(heading: str, texts: Texts) -> Texts:
    """The column as yes and no if it is one tick box's, and so holds the box's label or nothing."""
    label = next(filter(None, texts), "")
    if not heading.endswith(f" {tidy_name(label)}") or set(texts) - {"", label}:
        return texts
    return Texts(pack(["yes" if text else "no" for text in texts]))
