"""The one owner of the plugin's keys in `doc.spans`, and of what their `attrs` hold."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from ..errors import CorefError

DOC_FORMAT = 2
DEFAULT_PREFIX = "coref_clusters"
INFO_KEY = "coref_info"
MENTIONS_KEY = "coref_mentions"
FEATURES_KEY = "coref_features"
SPEAKERS_KEY = "speakers"
MUST_LINK_PREFIX = "coref_must_link"
CANNOT_LINK_PREFIX = "coref_cannot_link"

TokenRange = tuple[int, int]


class StoredMention(NamedTuple):
    """What the resolver knew of one mention."""

    start: int
    end: int
    head: int
    """The position of the head token in the Doc."""
    kind: str
    """name, noun, pronoun or verb."""
    type: str
    """person, organization, place, time, thing or unknown."""
    gender: str
    """masculine, feminine, neuter or unknown."""
    number: str
    """singular, plural or unknown."""
    confidence: float
    """The probability that the mention belongs with the earlier mentions of its cluster."""


class ShortName(NamedTuple):
    """A mention without what describes it, as it would be pasted."""

    text: str
    start: int
    end: int
    """The tokens that it was read from."""
    is_proper: bool
    is_fit: bool
    """Whether it may stand for another mention, as a role or a broken phrase may not."""


class Naming(NamedTuple):
    """The names of one entity, and its type."""

    names: list[ShortName | None]
    """One for each mention."""
    named_by: int
    """The place of the mention whose short name is the entity's name, or -1."""
    short_name: str
    """What a person is called after the first use of that name, if that differs."""
    type: str = ""
    """The entity's, where the resolver has worked it out. A singleton's is its mention's."""

    @classmethod
    def alone(cls, name: ShortName | None) -> "Naming":
        return cls([name], 0 if name and name.is_fit else -1, "")


def group_attrs(mentions: Sequence[StoredMention], naming: Naming) -> dict[str, Any]:
    return {"mentions": [(m.head - m.start, *m[3:]) for m in mentions], **naming._asdict()}


def write_clusters(
    doc: Doc,
    clusters: Iterable[Sequence[TokenRange]],
    prefix: str = DEFAULT_PREFIX,
    cluster_attrs: Sequence[dict[str, Any]] = (),
    singletons: Sequence[TokenRange] = (),
    **info: Any,
) -> None:
    """Replaces the Doc's clusters with these, numbered in the order given, and its `coref_info`."""
    for key in _numbered_keys(doc, prefix):
        del doc.spans[key]
    for index, cluster in enumerate(clusters):
        attrs = cluster_attrs[index] if cluster_attrs else {}
        _write_group(doc, f"{prefix}_{index + 1}", cluster, attrs)
    own = {"format": DOC_FORMAT, "prefix": prefix, "n_tokens": len(doc)}
    _write_group(doc, INFO_KEY, singletons, own | info)


def read_info(doc: Doc) -> dict[str, Any]:
    """The `attrs` of `coref_info`, or nothing for a Doc that the plugin has not written."""
    info = doc.spans[INFO_KEY].attrs if INFO_KEY in doc.spans else {}
    if info.get("format", DOC_FORMAT) > DOC_FORMAT:
        raise CorefError(
            f"This Doc's coreference has format {info['format']}, and this release reads up to "
            f"{DOC_FORMAT}. Upgrade spacy-jointcoref."
        )
    return info


def read_clusters(doc: Doc, prefix: str | None = None) -> list[SpanGroup]:
    """The clusters in order of their numbers, by default under the prefix last written."""
    prefix = prefix or read_info(doc).get("prefix", DEFAULT_PREFIX)
    return [doc.spans[key] for key in _numbered_keys(doc, prefix)]


def cluster_id(group: SpanGroup, place: int) -> int:
    """The number in a cluster's name, or else its place among the clusters, from 1."""
    suffix = group.name.rpartition("_")[2]
    return int(suffix) if suffix.isdecimal() else place


def read_members(doc: Doc) -> dict[int, list[int]]:
    """For each plural of entities named apart, by cluster id, the ids of its members.

    A plural is left out if the cluster of one of its members has since been removed.
    """
    groups = {cluster_id(g, place): g for place, g in enumerate(read_clusters(doc), 1) if len(g)}
    return {
        number: list(members)
        for number, group in groups.items()
        if (members := group.attrs.get("members")) and all(member in groups for member in members)
    }


def check_tokens(doc: Doc) -> None:
    """Refuses results that were stored before tokens were merged or split."""
    has_moved = read_info(doc).get("n_tokens", len(doc)) != len(doc)
    if has_moved or any(map(is_stale, [*read_clusters(doc), doc.spans.get(INFO_KEY, ())])):
        raise CorefError(
            "This Doc's tokens were merged or split after its coreference was resolved, so its "
            "clusters point at other words. Put joint_coref after components such as "
            'merge_entities, or resolve the Doc again with nlp.get_pipe("joint_coref")(doc).'
        )


def is_stale(spans: Iterable[Span]) -> bool:
    """spaCy keeps a stored span's token numbers and its characters as they were."""
    return any(
        span.end > len(span.doc)
        or span.doc[span.start].idx != span.start_char
        or span.doc[span.end - 1].idx + len(span.doc[span.end - 1]) != span.end_char
        for span in spans
        if len(span)
    )


def read_stored_mentions(group: SpanGroup) -> list[StoredMention] | None:
    """A cluster's mentions, or the singletons of `coref_info`, with what the resolver knew.

    None where the group came from elsewhere, lost its `attrs`, or was edited since.
    """
    stored = group.attrs.get("mentions")
    if stored is None or len(stored) != len(group):
        return None
    mentions = [
        StoredMention(span.start, span.end, span.start + head, *rest)
        for span, (head, *rest) in zip(group, stored, strict=True)  # type: ignore[call-overload]
    ]
    return mentions if all(m.start <= m.head < m.end for m in mentions) else None


def read_naming(group: SpanGroup, mentions: Sequence[StoredMention]) -> Naming | None:
    """None for a Doc of format 1, and where a span has been moved since."""
    if "names" not in group.attrs:
        return None
    names = [name and ShortName(*name) for name in group.attrs["names"]]
    for mention, name in zip(mentions, names, strict=True):
        if name and not (name.start < mention.end and mention.start < name.end):
            return None
    return Naming(names, group.attrs["named_by"], group.attrs["short_name"], group.attrs["type"])


def write_mentions(doc: Doc, mentions: Sequence[TokenRange], **attrs: Any) -> None:
    _write_group(doc, MENTIONS_KEY, mentions, {"found": True, **attrs})


def write_attributes(
    doc: Doc, mentions: Sequence[TokenRange], attributes: Sequence[dict[str, str]]
) -> None:
    _write_group(doc, FEATURES_KEY, mentions, {"attributes": attributes})


def given_mentions(doc: Doc) -> SpanGroup | None:
    """The user's own mentions, as opposed to a group that the finder marked."""
    group = doc.spans.get(MENTIONS_KEY)
    return None if group is None or group.attrs.get("found") else group


def groups_under(doc: Doc, prefix: str) -> list[SpanGroup]:
    return [group for key, group in doc.spans.items() if key.startswith(prefix)]


def _write_group(doc: Doc, key: str, ranges: Sequence[TokenRange], attrs: dict[str, Any]) -> None:
    spans = [Span(doc, start, end) for start, end in ranges]
    doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs=attrs)


def _numbered_keys(doc: Doc, prefix: str) -> list[str]:
    numbered = re.compile(re.escape(prefix) + r"_[0-9]+")
    keys = [key for key in doc.spans if numbered.fullmatch(key)]
    return sorted(keys, key=lambda key: int(key[len(prefix) + 1 :]))
