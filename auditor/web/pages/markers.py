"""Places the incidents and changes along a plot's top, labelled as far as there is room."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rich.cells import cell_len

from auditor.model import BLINDNESS, Scope, Topic
from auditor.printable import one_line
from auditor.web.browse import Timeline
from auditor.web.pages.axes import Scale

_CHAR_PX, _GLYPH_PX = 7, 14
_PLOT_PX = {"narrow": 250, "wide": 520}
"""The least that the style sheet gives a plot in each layout."""
_MOST_VERSION_CHARS = 16


class Marker(NamedTuple):
    kind: str
    start: float
    end: float
    text: str
    leftward: bool = False
    crowded: str = ""
    """The layouts in which its text would run into another's."""


def incident_markers(timeline: Timeline, scope: Scope, x: Scale) -> list[Marker]:
    """Mark the incidents. Those that touch on the plot become one, which says how many."""
    markers: list[Marker] = []
    for kind, wanted in (("blind", BLINDNESS), ("breached", Topic.breach(scope))):
        spans: list[tuple[float, float, int, str]] = []
        for incident in (each for each in timeline.incidents if each.topic == wanted):
            start, end = (
                x.within(incident.opened_at),
                x.within(incident.closed_at or timeline.until),
            )
            count, word = 1, "blind" if kind == "blind" else "paged"
            if spans and spans[-1][0] + 0.5 < start < spans[-1][1] == end:  # It was told again.
                spans[-1], word = (spans[-1][0], start, *spans[-1][2:]), "worse"
            elif spans and start <= spans[-1][1] + 0.5:
                start, _, count, word = spans.pop()
                count += 1
            spans.append((start, end, count, word))
        for start, end, count, word in spans:
            markers.append(Marker(kind, start, end, f"{word} ×{count}" if count > 1 else word))
    return list(_labelled(markers))


def change_markers(timeline: Timeline, x: Scale) -> list[Marker]:
    markers = []
    for at, subject, _, after in timeline.changes:
        text = f"→ {one_line(after, _MOST_VERSION_CHARS)}" if subject == "version" else "new setup"
        markers.append(Marker(subject, x.within(at), x.within(at), text))
    return list(_labelled(markers))


def _labelled(markers: Iterable[Marker]) -> Iterator[Marker]:
    """Keep the labels that fit. The newest has the first claim on the room."""
    markers = sorted(markers, key=lambda each: -each.start)
    free = dict.fromkeys(_PLOT_PX, 104.0)
    for index, marker in enumerate(markers):
        text_px = cell_len(marker.text) * _CHAR_PX + _GLYPH_PX
        widths = {layout: 100 * text_px / plot_px for layout, plot_px in _PLOT_PX.items()}
        leftward = marker.start + widths["narrow"] > free["narrow"]
        before = markers[index + 1].start if index + 1 < len(markers) else -10
        crowded = []
        for layout, width in widths.items():
            left = marker.start - width if leftward else marker.start
            if left < before or marker.start > free[layout]:
                crowded.append(f"not-{layout}")
                left = marker.start
            free[layout] = min(free[layout], left)
        text = marker.text if len(crowded) < len(widths) else ""
        yield marker._replace(text=text, leftward=leftward, crowded=" ".join(crowded))
