"""Reads the model-labelled documents in assets/labelled."""

import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ..command import ROOT
from . import sources
from .parsing import Labelled, Range
from .partial_sources import CANARD, chat_of
from .sample import unmark
from .unlabelled import unindented

FOLDER = ROOT / "assets" / "labelled"
WRITTEN, CORRECTED = "written", "corrected"
# Of these kinds of real text, a third is for measuring.
_MEASURED_KINDS = ("terms", "government", "science", "chat")
_ROLE = re.compile(r"^(User|Assistant): ", re.MULTILINE)
_FIRST_PERSON = re.compile(r"\b(I|[Mm]y|me)\b")


def written(split: str) -> list[Labelled]:
    """The split is train, held_out or dev. A document's name starts with its kind."""
    return [
        _as_users_give_it(unmark(marked, f"{file.stem}_{number}", WRITTEN))
        for file in sorted(FOLDER.glob("*.txt"))
        for number, marked in enumerate(file.read_text(encoding="utf-8").strip().split("\n---\n"))
        if _split_of(marked[:40], 14) == split
    ]


def corrected(data: Path, split: str) -> list[Labelled]:
    """Passages of public text, of which only the offsets are kept here."""
    return [
        Labelled(f"{own['kind']}_{number}", CORRECTED, text, _ranges(own["clusters"]))
        for number, (own, text, origin) in enumerate(_passages(data))
        if _split_of(origin, 3 if own["kind"] in _MEASURED_KINDS else 14) == split
    ]


def _ranges(clusters: list[list[list[int]]]) -> list[list[Range]]:
    return [[(start, end) for start, end in cluster] for cluster in clusters]


def both(data: Path, split: str) -> list[Labelled]:
    return [*written(split), *corrected(data, split)]


def origins_of_dev(data: Path) -> set[str]:
    """The files, and the titles of the chats, that nothing else may train on."""
    return {
        origin
        for own, _, origin in _passages(data)
        if _split_of(origin, 3 if own["kind"] in _MEASURED_KINDS else 14) != "train"
    }


def _split_of(key: str, dev_every: int) -> str:
    number = zlib.crc32(key.encode())
    if number % dev_every == 0:
        return "dev"
    return "held_out" if number // dev_every % 14 == 0 else "train"


def _passages(data: Path) -> Iterator[tuple[dict[str, Any], str, str]]:
    for line in (FOLDER / "passages.jsonl").read_bytes().splitlines():
        own = json.loads(line)
        if "record" not in own:
            whole = sources.required(data / own["file"]).read_text(encoding="utf-8")
            yield own, unindented(whole[own["start"] : own["end"]]), own["file"]
        else:
            yield own, *_records(data, own["kind"])[own["record"]]


@cache
def _records(data: Path, kind: str) -> list[tuple[str, str]]:
    """Each record's text and origin."""
    if kind == "chat":
        chats = json.loads(sources.required(data / CANARD).read_bytes())
        return [(chat_of(chat), chat["History"][0]) for chat in chats]
    items = (sources.tne if kind == "news" else sources.gap)(data, "train")
    return [(item.text, item.name) for item in items]


def _as_users_give_it(item: Labelled) -> Labelled:
    """A chat comes as messages, or one time in four as a text with its roles written out."""
    roles = list(_ROLE.finditer(item.text))
    if not roles:
        return item
    return (_without_roles if len(item.text) % 4 else _with_linked_roles)(item, roles)


def _without_roles(item: Labelled, roles: list[re.Match[str]]) -> Labelled:
    """As `resolve_turn` reads a chat: its roles are speakers, and no part of the text."""
    moved = item.edited(lambda text: _ROLE.sub("", text))
    edges = [len(_ROLE.sub("", item.text[: role.start()])) for role in roles]
    for role, start, end in zip(roles, edges, [*edges[1:], len(moved.text)], strict=True):
        moved.turns.append((start, start + len(moved.text[start:end].rstrip()), role[1].lower()))
    return moved


def _with_linked_roles(item: Labelled, roles: list[re.Match[str]]) -> Labelled:
    """The markup leaves out the roles' labels, which belong with their speaker's "I"."""
    speakers: dict[str, set[Range]] = {role[1]: set() for role in roles}
    for role, end in zip(roles, [*(r.start() for r in roles[1:]), len(item.text)], strict=True):
        own = (word.span() for word in _FIRST_PERSON.finditer(item.text, role.end(), end))
        speakers[role[1]] |= {role.span(1), *own}
    clusters = list(map(set, item.clusters))
    for said in speakers.values():
        joined = said.union(*(cluster for cluster in clusters if cluster & said))
        clusters = [cluster for cluster in clusters if not cluster & said] + [joined]
    return replace(item, clusters=[sorted(cluster) for cluster in clusters if len(cluster) > 1])
