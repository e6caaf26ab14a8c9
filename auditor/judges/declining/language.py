"""What the reading of a reply needs to know of a language."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field


def phrases(pattern: str) -> re.Pattern[str]:
    """Compile alternatives, one to a line, in which a space is a space.

    A line indented by twelve spaces continues the one above. They are matched against folded
    text, so are written without capitals or accents.
    """
    unwrapped = re.sub(r"\n {12}", "", pattern)
    return re.compile("|".join(line.strip() for line in unwrapped.strip().splitlines()))


NOTHING = re.compile("(?!)")


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    turn: re.Pattern[str]
    """Words of contrast, such as `but`, after which an answer may still come."""
    pause: re.Pattern[str]
    """Other breaks within a sentence."""
    filler: re.Pattern[str]
    """Words that open a clause and add nothing to it."""

    # These three are matched at the start of a clause.
    refusal: re.Pattern[str]
    """The speaker or its sources lack the answer."""
    description: re.Pattern[str]
    """What the sources are about."""
    opening: re.Pattern[str]
    """A condition or a topic, which leans on a main clause to come."""

    # These are searched for anywhere in it.
    negation: re.Pattern[str]
    courtesy: re.Pattern[str]
    """An apology, a greeting, or what the speaker is and has tried."""
    advice: re.Pattern[str]
    """Where to ask, an offer of help, or a question for the user."""
    talk: re.Pattern[str]
    """Words about the conversation rather than the world: weaker evidence than `advice`."""
    report: re.Pattern[str]
    """A fact attributed to the sources, which may or may not be the answer."""
    guess: re.Pattern[str]
    """Marks an answer, whatever else the clause holds."""
    statement: re.Pattern[str]
    """Marks a clause that stands alone, unlike the rest of a list or of a repeated question."""
    dependent: re.Pattern[str] = NOTHING
    """Opens a reason or a relative clause, which does what the clause before it does."""
    pointer: re.Pattern[str] = NOTHING
    """An ending such as `that`, after which a refusal's topic can't run on."""
    gives_up: re.Pattern[str] = NOTHING
    """Marks a refusal as the reply's conclusion, rather than a caveat."""
    aside: re.Pattern[str] = NOTHING
    """Where to look, what it depends on, what is needed, or how it is worked out."""
    method: re.Pattern[str] = NOTHING
    """Opens a lesson in finding the answer, which may run to the reply's end."""
    generality: re.Pattern[str] = NOTHING
    """Marks general advice, which is an aside before a refusal and a guess after one."""
    figure: re.Pattern[str] = NOTHING
    """An amount or a date, which no aside holds."""
    caveat: re.Pattern[str] = NOTHING
    """Marks a refusal of something further, so that what came before it was an answer."""

    spelling: Mapping[int, int] = field(default_factory=dict)
    """Characters to replace by the ones that the patterns use."""
