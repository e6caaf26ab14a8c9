"""Declining in German, whose free word order calls for words that occur together in a clause."""

from auditor.judges.declining.language import Language, phrases


def _with(*words: str) -> str:
    """Match a clause that holds each of these, in any order."""
    return "".join(rf"(?=.*\b(?:{word})\b)" for word in words)


_FACTS = (
    r"informationen|information|infos?|angaben?|details|antwort|ahnung|hinweise?|auskunft"
    r"|kenntnis\w*|erwahnung|treffer|ergebnisse|aussagen?"
)
_SOURCE = (
    r"kontexte?s?|dokument\w*|texte?[ns]?|textauszug\w*|quellen?|unterlagen|auszug\w*"
    r"|wissens\w+|datenbank|abschnitt\w*|suchergebniss\w+|(?:vorliegenden|bereitgestellten"
    r"|abgerufenen|verfugbaren) \w+"
)
_NOT = r"nichts?|kein\w*"
_SAID = (
    r"erwahn\w+|genannt|nenn\w+|angegeben|hervor|enthalt\w*|sag\w+|behandel\w+|beschrieben"
    r"|finde\w*|gefunden|steht|aufgefuhrt|entnehmen|ersichtlich|thematisiert|verfugbar"
    r"|eingegangen|hinterlegt|vorhanden|abgedeckt|abdeckt|dokumentiert|erklart|erlautert"
)
_SEEK = (
    r"wenden|wende|\w*kontakt\w*|\w*fragen|nachzufragen|\w*prufen|\w*schauen|konsultieren"
    r"|besuchen|\w*formulier\w+|versuch\w+|\w*suchen|(?:an)?rufen|schreiben|nach\w*(?:sehen"
    r"|lesen)|mitteilen"
)
_ANSWERING = (
    "beantworten|sagen|(?:weiter|ge)?helfen|finden?|gefunden|zugriff|zugang|bekannt"
    "|bestatigen|nennen|daten|behilflich"
)
_AT_HAND = "vor|gefunden|verfugbar|dazu|hierzu|daruber|enthalt|enthalten|gibt"
_COVERS = (
    r"(?:behandel|beschreib|befass|bezieh|konzentrier|enthalt|erwahn|thematisier)\w*|geht es"
    r"|lediglich|nur"
)

LANGUAGE = Language(
    turn=phrases(r"""
        (?:^|(?<=[,.] ))(?:aber|jedoch|doch|allerdings|dennoch|trotzdem|obwohl|sondern)\b
    """),
    pause=phrases(r",(?!\d)|\bund(?= (?:ich|es|kann)\b)"),
    filler=phrases(r"""
        (?:(?:(?:es |das )?tut mir (?:sehr |wirklich )?leid|leider|bedauerlicherweise|entschuldigung
            |sorry|hallo|daher|deshalb|ich furchte|alternativ|stattdessen
            |ehrlich gesagt)(?: |$)){0,4}
    """),
    refusal=phrases(rf"""
        {_with("ich", _NOT, "weiss|sicher|kenne|verstanden|verstehe")}.*
        (?:weiss nicht|keine (?:ahnung|angabe)|unbekannt|nicht (?:bekannt|sicher))$
        {_with("ich|mir", _NOT, f"{_FACTS}|{_ANSWERING}")}
        {_with(_SOURCE, _NOT, f"{_SAID}|{_FACTS}")}
        {_with("keine?", _FACTS, _AT_HAND)}
        {_with("nicht", "frage|lasst sich", "beantworten|beantwortet|bestimmen|ermitteln|sagen")}
        (?:diese|die) information(?:en)? (?:ist|sind) (?:leider )?nicht verfugbar$
        {_with("ausserhalb meine[rs]")}
    """),
    description=phrases(rf"""
        {_with(_SOURCE, _COVERS)}
        (?:sie|er|es|diese|darin|dort) (?:behandel|beschreib|befass|bezieh|konzentrier|geht es
            |geht (?:nur|lediglich)|(?:enthalt\w*|werden|wird) (?:nur|lediglich|hauptsachlich))
        (?:es handelt sich (?:\w+ )?um|e[rs] ist(?: nur)?) eine?n? (?:liste|auszug|zusammenfassung
            |beschreibung|ubersicht)\b
    """),
    opening=phrases(r"""
        (?:wenn|falls|sollten|um|fur|was|bezuglich|zu[rm]?|ohne|basierend|laut|nach|auf (?:basis
            |grundlage)|anhand)\b
    """),
    negation=phrases(rf"\b(?:{_NOT})\b"),
    courtesy=phrases(r"""
        ^(?:(?:vielen |herzlichen )?dank|entschuldig|ich (?:entschuldige|bedaure|hoffe|verstehe)
            |gute frage|als (?:ki|sprachmodell)|ich bin ein)
        ^ich habe .*\b(?:durchsucht|gepruft|durchgesehen|gesucht|nachgesehen)$
    """),
    advice=phrases(rf"""
        ^{_with("bitte|sie|du|dich|sich|am besten", _SEEK)}
        \b(?:empfehlen?|rate|schlage)(?: ich)?(?: ihnen| dir)?(?: daher| vor| folgendes)?$
        \b(?:gerne?|(?:weiter)?helfen|behilflich|zur verfugung|zogern sie nicht
            |lass\w* (?:sie )?es mich wissen)\b
        ^(?:(?:konnen|konnten|mochten|haben) sie|kannst du|kann ich|gibt es)\b
        ^sie (?:konnen|konnten)$
        ^(?:wenn|falls) (?:sie|du) .*\b(?:geben|gibst|haben|hast|benotigen|brauchst|bereitstellen
            |nennen|mochten)$
    """),
    talk=phrases(r"""
        ^(?!.*\d).*\b(?:information\w*|fragen?|details|dokument\w*|hilfe|antwort|auskunft|kontext)\b
    """),
    report=phrases(rf"""
        ^(?:laut|gemass) (?:de[mnr] )?(?:{_SOURCE}) .*\b(?:ist|sind|war|betragt)\b
        ^dass\b(?!.*\b(?:ich|sie|{_NOT})\b)
    """),
    guess=phrases(r"""
        \bich (?:glaube|denke|vermute|schatze)\b|^(?:in der regel|normalerweise|ublicherweise
            |die antwort lautet)\b
    """),
    gives_up=phrases(r"\b(?:daher|deshalb|somit|folglich)\b"),
    dependent=phrases(r"(?:da|weil|was|ob|wie|wer|wann|wo|warum|welche\w*|um|damit)\b"),
    statement=phrases(r"""
        ^(?:vielleicht|vermutlich|wahrscheinlich|etwa \d|ungefahr)
        ^(?!(?:oder|und|sowie|ob|wie|wer|was|wann|wo\w*|welche\w*|warum|um|da|weil
            |damit)\b)(?:[^ ]+ ){1,5}?(?:ist|sind|war|hat|betragt|kostet|dauert|liegt|heisst
            |wurde) [^ ]
    """),
)
