"""People's names, shortened or filled out, and acronyms. Capitals matter here.

A surname alone counts only if the query asks for a person, and the answer never gives it another
first name.
"""

import re
from collections.abc import Iterator

import regex

from auditor.judges.match.mentions import COMPASS, TIERS
from auditor.judges.match.pieces import GRAMMAR
from auditor.judges.normalise import fold, word_set

_CALLINGS = word_set(
    "actor actress author writer poet novelist singer musician composer artist painter director "
    "player president minister leader founder inventor scientist philosopher explorer ceo coach"
)
_ASKS_FOR_PERSON = re.compile(
    r"\bwho(?:m|se|s)?\b|(?:^|\b(?:which|what|name) )(?:\S{1,30} ){0,3}?"
    rf"(?:person|man|woman|{'|'.join(sorted(_CALLINGS))})\b"
)
_TITLES = _CALLINGS | word_set(
    "mr mrs ms miss dr doctor prof professor sir dame lord lady senator governor judge justice "
    "general colonel captain king queen prince princess emperor pope rev reverend prime"
)
_HONOURS = word_set("obe mbe cbe kbe phd md mp qc kc esq")
_GENERATIONS = word_set("jr sr ii iii iv")
_PARTICLES = word_set("van von der den de del della da di du la le bin ibn al")
# `Who` may ask for a body, a place or a product, of which no word can be spared.
_THINGS = (COMPASS | TIERS) | word_set(
    "new united national international royal state states city county republic kingdom empire "
    "university college school company inc ltd group party council committee department ministry "
    "office agency bank court army navy force team club support service services manager admin "
    "administrator officer owner user users customer customers member members plan"
)
_OPENERS = (GRAMMAR | {"the"}) - {"will", "i"}
_NICKNAMES = (
    "william bill billy will; robert bob bobby rob; james jim jimmy; john johnny jack; "
    "richard dick rick; michael mike; david dave; thomas tom tommy; joseph joe; anthony tony; "
    "edward ed eddie ted; charles charlie chuck; stephen steve steven; steven steve; andrew andy; "
    "nicholas nick; daniel dan danny; benjamin ben; samuel sam; christopher chris; matthew matt; "
    "alexander alex; timothy tim; kenneth ken; ronald ron; donald don; gregory greg; "
    "jeffrey jeff; philip phil; peter pete; frederick fred; elizabeth liz beth; "
    "katherine kate; catherine kate; margaret maggie; jennifer jenny; susan sue; rebecca becky"
)
_SHORT_FOR = {
    (short, full) for full, *shorts in map(str.split, _NICKNAMES.split(";")) for short in shorts
}

_CAPITALISED = r"(?:\p{Lu}\.|\p{Lu}[\p{L}\p{M}]{0,30}+(?:['’-]\p{L}{2}[\p{L}\p{M}]{0,30}+){0,2})"
_PART = rf"""(?:(?:Mrs?|Ms|Dr|Prof|Rev)\.|["“]{_CAPITALISED}["”]|{_CAPITALISED})"""
_GAP = rf"(?:(?: (?:{'|'.join(sorted(_PARTICLES))})){{0,2}} |(?<=\.) {{0,2}}|, (?=[JS]r\b))"
_RUN = regex.compile(rf"(?<![\p{{L}}\p{{M}}]){_PART}(?:{_GAP}{_PART}){{0,7}}")
# `the Swedish chemist Alfred Nobel`, `written by Jane Austen`, `Mark Hamill as Luke`.
_DESCRIBED = regex.compile(
    rf"(?:(?:[\p{{L}}-]+ ){{0,3}}?(?P<role>\p{{Ll}}+) )??(?P<name>{_RUN.pattern})"
    r"(?:\.| (?:as|in|[-–]) [^,]*|, (?:an?|the|who) .*|, (?P<letters>\w+))?"
)
_INITIAL = re.compile(r"\b[A-Z]\. ?[A-Z]")
_ROLE = re.compile(r"\w{3,}(?:ist|ian|man|er|or)|husband|wife")
_NAME_PARTS = re.compile(r"[^\s.,\"]+")
_DENIED = re.compile(r"(?:\bnot|n['’]t|\bnever|\brather than|\binstead of)(?: by)? [*_\"]{0,3}$")
_LONG_NAME = regex.compile(
    r"\b\p{Lu}\p{Ll}++(?:(?: (?:of|and|for|the|&)){0,2}[ -]\p{Lu}\p{Ll}++){2,7}"
)
_ACRONYM = re.compile(r"\b[A-Z]{3,8}\b")


def asks_for_person(question: str) -> bool:
    return _ASKS_FOR_PERSON.search(question[-500:].lower()) is not None


def person(reference: str, answer: str, question: str) -> tuple[str, str] | None:
    """Find the rule by which the answer names the reference's person, and the surname it uses."""
    wanted = _person_in(reference.strip(), asks_for_person(question))
    if wanted is None:
        return None
    (*given, surname), generation, is_person = wanted
    asked = set(re.findall(r"[\w-]+", fold(question)))
    alone = rival = False
    for (*others, last), their_generation in _people(answer):
        if last != surname and not (others and _same_surname(last, surname)):
            continue
        # What may be no person's name can only gain or lose its middle.
        same_ends = (others[:1], last) == (given[:1], surname)
        if not is_person and not (same_ends and 1 in (len(others), len(given))):
            continue
        if len({generation, their_generation} - {None}) > 1:
            rival = True
        elif not others:
            alone = True
        elif not _same_person(given, others):
            rival = True
        elif not asked.issuperset([*others, last]):
            return "gives another form of the name", last
    if alone and not rival and surname not in asked and asks_for_person(question):
        return "gives the surname of", surname
    return None


def acronym(reference: str, answer: str, question: str) -> str | None:
    """Find the answer's words for the reference, if one is the other's initials."""
    asked = question.lower()
    if _ACRONYM.fullmatch(reference):
        found = [at for at in _LONG_NAME.finditer(answer) if _initials(at[0]) == reference]
    elif _LONG_NAME.fullmatch(name := reference.removeprefix("the ").removeprefix("The ")):
        found = list(regex.finditer(rf"\b{regex.escape(_initials(name))}\b(?! \()(?!\))", answer))
    else:
        return None
    for at in found:
        if at[0].lower() not in asked and not _is_denied(answer, at.start()):
            return str(at[0])
    return None


def _initials(name: str) -> str:
    return "".join(filter(str.isupper, name.removeprefix("The ")))


def _is_denied(answer: str, start: int) -> bool:
    return _DENIED.search(answer[max(start - 24, 0) : start]) is not None


def _person_in(reference: str, asked_for: bool) -> tuple[list[str], str | None, bool] | None:
    if not (found := _DESCRIBED.fullmatch(reference)):
        return None
    if found["letters"] and found["letters"].lower() not in _HONOURS:
        return None
    role = found["role"]
    if role and not (role == "by" or role in _TITLES or _ROLE.fullmatch(role)):
        return None
    parts, generation = _parts(found["name"])
    signs = role or reference.lower().split()[0] in _TITLES or _INITIAL.search(reference)
    if len(parts) < 2 or len(parts[-1]) < 3 or parts[0] == "the" or not _THINGS.isdisjoint(parts):
        return None
    return parts, generation, bool(asked_for or signs)


def _people(answer: str) -> Iterator[tuple[list[str], str | None]]:
    if answer.islower() and answer.count(" ") < 4:
        answer = answer.title()
    for run in _RUN.finditer(answer):
        parts, generation = _parts(run[0])
        while len(parts) > 1 and parts[0] in _OPENERS:
            del parts[0]
        if parts and not _is_denied(answer, run.start()):
            yield parts, generation


def _parts(name: str) -> tuple[list[str], str | None]:
    """Split a name into its parts and any `jr` or the like, less titles, honours and particles."""
    parts = [part for part in _NAME_PARTS.findall(fold(name)) if part not in _HONOURS]
    generation = parts.pop() if parts and parts[-1] in _GENERATIONS else None
    while len(parts) > 1 and parts[0] in _TITLES:
        del parts[0]
    return [part for part in parts[:-1] if part not in _PARTICLES] + parts[-1:], generation


def _same_person(given: list[str], others: list[str]) -> bool:
    """Compare given names. Middle names may be left out or go first, but must not differ."""
    if len(others) == len(given) - 1 and others[0][1:] and all(map(_same_name, given[1:], others)):
        return True
    start = others.index(given[0]) if given[0] in others and given[0][1:] else 0
    return all(map(_same_name, given, others[start:]))


def _same_name(one: str, other: str) -> bool:
    short, full = sorted((one, other), key=len)
    if short in (full, full[0]) or not _SHORT_FOR.isdisjoint([(one, other), (other, one)]):
        return True
    # `Jo` may be `Joanne`, but another ending makes another name: `Daniel`, `Danielle`.
    if full.startswith(short):
        return len(full) - len(short) > 3
    if len(short) > 5 and short[-2:] == full[-2:] and same_spelling(short, full):
        return True
    return len(short) > 4 and _spelling(short) == _spelling(full)


def _same_surname(one: str, other: str) -> bool:
    """Accept half of a double name, or another spelling, for a person whose first name agrees."""
    return one in other.split("-") or other in one.split("-") or same_spelling(one, other)


def same_spelling(one: str, other: str) -> bool:
    """Allow one added letter, or one changed inner letter, in a word of five letters or more."""
    short, full = sorted((one, other), key=len)
    if len(full) < 5 or (len(short) == len(full) and short[-1] != full[-1]):
        return False
    same = next((at for at, letter in enumerate(short) if letter != full[at]), len(short))
    return same > 0 and full[same + 1 :] in (short[same:], short[same + 1 :])


def _spelling(name: str) -> str:
    """Give one form for `Phillip` and `Philip`, or `Dmitri` and `Dmitry`."""
    return re.sub(r"(.)\1", r"\1", name.replace("y", "i"))
