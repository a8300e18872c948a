"""A scripted policy whose replies differ from prompt to prompt, and reach every status."""

import re
import zlib

from support import CC, MF, reply_of


def varied_reply(model, prompt):
    choice = zlib.crc32(prompt.encode())
    if prompt.startswith("Question:"):
        reply = f"<answer>{['yes', 'no', 'maybe'][choice % 3]}</answer>"
    else:
        lines = re.findall(r"^(\w+_\w+): (GO.*)", prompt, re.MULTILINE)
        if not lines:
            return reply_of({MF: ["GO:0005524"], CC: ["GO:0005829"]})
        reply = reply_of({MF: []} | {aspect: re.findall(r"GO:\d{7}", ids) for aspect, ids in lines})
    forms = [
        reply,
        f"Hmm.</think>{reply}",
        f"{reply}\xa0",
        f"<think>{reply}",
        "No idea.",
        reply,
        reply,
    ]
    return forms[choice // 3 % len(forms)]
