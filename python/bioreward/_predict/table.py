"""The table of answers that `predict` writes."""

from collections.abc import Mapping, Sequence

from bioreward._io.records import Row
from bioreward._io.table_file import Columns
from bioreward._task.predictions import Predictions

_WHY_UNUSABLE = {
    "no_answer": "the reply holds no answer",
    "no_terms": "the answer names no term",
    "unfinished_reasoning": "the reasoning never ends",
    "too_long": "the reply is too long to read",
}


def answer_rows(reader: Predictions, saved: Sequence[Row], *, voted: bool) -> list[dict[str, str]]:
    """An example gets at least one row, if only to say why it has no answer."""
    if not (good := [row for row in saved if not row["error"]]):
        return [{"problem": f"the request failed: {saved[0]['error']}"}]
    status, rows = reader.read(good[0]["completion"])
    if rows := reader.voted([row["completion"] for row in good]) if voted else rows:
        return rows
    why = _WHY_UNUSABLE.get(status, "the answer cannot be read")
    was_cut = good[0].get("finish_reason") == "length"
    return [{"problem": f"{why}; the token limit cut the reply" if was_cut else why}]


def answer_columns(
    reader: Predictions, answers: Mapping[str, list[dict[str, str]]], *, voted: bool
) -> Columns:
    names = (reader.id_column, *reader.columns, *["score"] * voted, "problem")
    rows = [row | {reader.id_column: name} for name, own in answers.items() for row in own]
    # One line for each row, so that `cut` and `grep` work on the table.
    return {name: [" ".join(row.get(name, "").split()) for row in rows] for name in names}
