"""Declining in French."""

from auditor.judges.declining.language import Language, phrases

_FEW = r"(?:[^ ]{1,30}+ ){0,5}?"
_FACTS = (
    r"(?:d'|l')?(?:informations?|infos?|donnees?|details?|reponses?|idee|mention|precisions?"
    r"|renseignements?|elements?|indications?|resultats?|contexte|references?)\b"
)
_SOURCE = (
    r"(?:contexte|documents?|documentation|textes?|sources?|extraits?|passages?|informations"
    r"|base de (?:connaissances?|donnees)|resultats|fichiers?|elements|donnees (?:recuperees"
    r"|fournies))\b"
)
_SOURCES = (
    rf"(?:(?:le|la|les|ces?|cette|m[ae]s?|nos|notre|des|du) |l')"
    rf"(?:(?:premier|deuxieme|second|troisieme|autre|seul)e?s? )?"
    rf"{_SOURCE}(?: (?!ne |n')[^ ]+){{0,5}}?"
)
_THEY = rf"(?:{_SOURCES}|ils?|elles?|ceux-ci)"
_NOT = r"(?:\w+ment )?(?:pas|aucune?|rien|nulle part)"
_SAY = (
    r"(?:mentionn|precis|indiqu|di[ts]|specifi|abord|trait|parl|evoqu|expliqu|detaill|permet"
    r"|repond)\w*"
)
_HOLD = r"(?:contien|fourni|donn|comport|inclu|couvr|fait|font)\w*"
_SEEK = (
    r"(?:consult|contact|verifi|reformul|essay|reessay|precis|adress|rapproch|refer|visit"
    r"|appel|demand|cherch|recherch|fourni|renseign|tourn)\w*"
)

LANGUAGE = Language(
    turn=phrases(r"""
        \b(?:mais|cependant|toutefois|neanmoins|pourtant|bien que|meme si|en revanche)\b
    """),
    pause=phrases(r",(?!\d)| (?=(?:car|parce que|puisque) )|\bet(?= (?:je|ne|il)\b)"),
    filler=phrases(rf"""
        (?:(?:(?:je suis )?(?:vraiment )?(?:desolee?|navree?)(?:\(e\))?(?! (?:de|pour)\b)|e$
            |malheureusement|helas|car|parce que|puisque|je regrette|je crains que|il semble que
            |actuellement|pour (?:le moment|l'instant)|donc|par consequent|ainsi|bonjour|sinon
            |en outre|(?:d'apres|selon|sur la base|a partir|dans|avec|au vu) {_SOURCES}(?=$
            | je | il ))(?: |$)){{0,4}}
    """),
    refusal=phrases(rf"""
        (?:je (?:ne )?(?:le |la )?(?:sais|connais|comprends|trouve|vois) {_NOT}|je n'en (?:sais rien
            |ai aucune idee)|aucune idee)\b
        je (?:ne )?suis {_FEW}pas {_FEW}(?:sure?|certaine?|en mesure|capable)\b
        (?:je n'ai|nous n'avons|(?:je |nous )?ne (?:dispos|possed)\w+) {_FEW}(?:{_FACTS}|acces\b)
        (?:je )?n'ai {_FEW}(?:trouve|compris|saisi|pu|reussi)\b
        je ne (?:peux|pourrai\w*|parviens|saurais) {_FEW}(?:repondre|aider|dire|fournir|donner
            |confirmer|determiner|trouver|indiquer|renseigner)\b
        il (?:n'est|ne m'est) {_FEW}possible de {_FEW}(?:repondre|determiner|savoir|dire)\b
        il n'(?:y a|est fait|existe) {_FEW}{_FACTS}(?=$| (?:sur|a|dans|concernant|de|d[eu']\w*|quant
            |disponibles?|precises?|specifiques?|relati\w+)\b)(?<!de donnees)
        (?:{_THEY} )?(?:ne |n')(?:le |en )?(?:{_SAY} {_NOT}(?<!permet pas)
            |{_HOLD} {_NOT} {_FEW}{_FACTS})
        {_SOURCES} (?:ne |n')(?:{_HOLD}|{_SAY}|sembl\w+) {_NOT}
        aucune? (?:{_SOURCES}|{_FACTS}(?=$| (?:sur|a|concernant|pertinente?|disponible|trouvee?
            |n'a ete trouvee?|n'est (?:disponible|fournie|donnee))\b))
        (?:(?!est )[^ ]+ ){{0,20}}?(?:ne |n')(?:figur|appara|se trouv|est|sont
            |a |ont )\w* ?{_NOT} {_FEW}dans {_SOURCES}
        (?:cette |l')information (?:\w+ )?n'est pas (?:disponible|precisee|mentionnee)$
        {_FEW}(?:ne releve pas de|ne fait pas partie de) m(?:on|es)\b
    """),
    description=phrases(rf"""
        (?:{_THEY} )(?:se (?:concentr|limit)|port|trait|parl|abord|decri|mentionn|concern|evoqu)\w*
        {_SOURCES} (?:{_HOLD}|present|expliqu|detaill)
        {_THEY} (?:ne |n')(?:{_SAY}|{_HOLD}) qu[e']
        (?:il s'agit (?:\w+ )?d'|c'est |{_SOURCES} est )une? (?:liste|resume|extrait|description
            |publicite|sommaire)\b
    """),
    opening=phrases(r"""
        (?:si|s'il|pour|concernant|en ce qui|quant a|sans|afin|apres|au sujet|en cas)\b
    """),
    negation=phrases(r"^(?:pas|rien|aucune?|sans|non|ne)\b|^n'"),
    courtesy=phrases(r"""
        ^(?:merci|je vous remercie|(?:je suis )?(?:desolee?|navree?) |(?:veuillez m'|je m')?excus
            |toutes mes excuses|pardon|j'espere|je comprends|bonne (?:question|journee)
            |cordialement)
        ^(?:j'ai (?:\w+ )?(?:cherche|consulte|parcouru|examine|verifie)|en tant qu
            |je suis un |je ne peux repondre qu)
    """),
    advice=phrases(rf"""
        ^je (?:vous |te |t')(?:invite|recommande|conseille|suggere|encourage)(?:$
            | {_FEW}(?:d')?{_SEEK})
        ^(?:(?:vous (?:pouvez|pourriez)|tu peux|veuillez|(?:le mieux|il) (?:est
            |serait)) {_FEW})?(?:vous )?{_SEEK}
        ^(?:vous (?:pouvez|pourriez)$|(?:pouvez|pourriez|avez|souhaitez|voulez)-vous|puis-je|peux-tu
            |y a-t-il|voici quelques (?:pistes|suggestions))
        \b(?:n'hesite[sz]? pas|(?:votre|ta) disposition|(?:vous |t')(?:aider|renseigner|orienter)
            |serai\w* (?:ravi|heureu)\w*|volontiers|avec plaisir)\b
        ^si (?:vous|tu) (?:me |m'|le )?(?:avez|as|dispos|p[oe]u[vx]|souhait|transmet|donn|fourni
            |partag|precis|indiqu)
    """),
    talk=phrases(r"""
        ^(?!.*\d).*\b(?:informations?|questions?|details|precisions|documents?|aide\w*|reponse
            |contexte)\b
    """),
    report=phrases(rf"^{_THEY} (?:indiqu|di[ts]|precis|sugger|mentionn|affirm)\w* qu[e']"),
    guess=phrases(r"""
        \bje (?:pense|crois|dirais|suppose)\b|^(?:generalement|en general|la reponse est)\b
    """),
    gives_up=phrases(r"\b(?:donc|par consequent)\b"),
    dependent=phrases(r"(?:car|parce qu|puisqu|qui|dont)e?\b"),
    statement=phrases(r"""
        ^(?:peut-etre|probablement|sans doute|environ|c'est|c'etait|il s'agit)
        ^(?!(?:ou|et|ni|comme|que?|qui|quel\w*|quand|dont|si|notamment)\b)(?:[^ ]+ ){1,6}?(?:est
            |sont|etait|fut|coute|dure|sera|serait)\b
    """),
)
