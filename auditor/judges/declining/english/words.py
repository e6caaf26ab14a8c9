"""The parts from which the English patterns are built."""

FEW = r"(?:[^ ]{1,30}+ ){0,5}"
ADVERB = r"(?:(?:\w{2,12}ly|just|quite|still|also|even|too|yet|do|(?:seem|appear)s? to) ){0,2}"
I_AM = rf"(?:i'?m|i am|i was|we're|we are|we were|am|was(?= un| not)) {ADVERB}"
DO_NOT = rf"{ADVERB}(?:(?:do|does|did|have|has)(?: not|n'?t)|never|fails? to) {ADVERB}"
IS_NOT = (
    rf"(?:is|are|was|were|has|have|does|do|may|might|could)(?: not|n'?t) {ADVERB}(?:been |be )?"
)
CANNOT = (
    rf"(?:{ADVERB}(?:can ?not|can'?t|could(?: not|n'?t)|won'?t(?: be able to)?)|(?:{I_AM})?"
    r"(?:unable|(?:not|wasn't|haven't been) (?:able|allowed|permitted|in a position)) to)"
    rf" {ADVERB}"
)
FACTS = (
    r"(?:information|info|data|details?|answers?|knowledge|context|mentions?|idea|clue|specifics"
    r"|references?|records?|figures?|indication|guidance|insights?|documentation|breakdown)\b"
)
# `No data cap` and `no information is shared` are claims.
ANY_FACTS = (
    rf"{FACTS}(?=$| (?:on|about|regarding|concerning|of|in|to|for|here|that|\w+ing|related)\b"
    r"| (?:is |was |were )?(?:available|found|provided|given|made)(?! to (?!me|answer)))"
)
SOURCE = (
    r"(?:contexts?|documents?|documentation|docs|sources?|texts?|passages?|articles?|excerpts?"
    r"|results|information|knowledge(?: ?base)?|data(?:base|set)?|materials?|content|snippets?"
    r"|files?|paragraphs?|faqs?|manual|handbook|sections?|resources|records|references|chunks?"
    r"|extracts?|filings?|reports?|statements?|tables?|pages|transcripts?|10-[kq]|evidence)\b"
)
_NUMBERS = r"#?(?:\d\d?|one|two|three)(?:(?:,| and|, and| &| to|-) ?\d\d?){0,4}\b"
GIVEN = r"(?:provided|given|retrieved|supplied|available|shared|above|uploaded|attached|indexed)"
SOURCES = (
    r"(?:(?:(?:any|all|both|each|some|most|one|two) (?:of )?)?(?:the|this|these|those|my|our|your) "
    r"(?:(?!of |in )[\w'-]{1,20} ){0,2}?|(?:all|both|each|some|one|another|other) (?:three )?"
    rf"|{GIVEN} )?{SOURCE}(?: {SOURCE}| {_NUMBERS})?(?: all| both| each)?"
    r"(?: (?:that )?(?:(?:i|you)(?:'ve| have| was)?(?: been)? "
    rf"|currently )?(?:{GIVEN}|have|found|reviewed|searched|can (?:see|access)|access to|here"
    r"|at (?:hand|my disposal))(?: (?:to|with) me| here| access to| in the \w+)?){0,2}"
)
SOME_OF_THEM = (
    r"(?:(?:all|both|each|some|most|one|two) of (?:them|these)|another|one|both"
    r"|the (?:first|second|third|last|other|rest)(?: one| two|s)?)"
)
THEY = rf"(?:{SOURCES}|{SOME_OF_THEM}|it|they|these|what i (?:have|found|can see))"
# Kinds of text. `It's a list` speaks of the source, whereas `It's a fish` answers.
GENRE = (
    r"(?:list(?:ing)?|summar(?:y|ie)|overview|description|review|advert(?:isement)?|ad|excerpt"
    r"|introduction|table of contents|index|press release|notice|faq|(?:web ?|landing )page"
    r"|(?:blog|forum) post|boilerplate|disclaimer|snippet|fragment|headline|transcript)s?"
)
SUBJECT = r"(?:(?!(?<!you )(?:is|are|was|were) )[^ ]{1,300}+ ){0,25}?"
TOLD = (
    r"(?:mentioned|specified|stated|provided|found|available|given|covered|included|addressed"
    r"|present|listed|discussed|described|contained|documented|detailed|identified|named|appear"
    r"|disclosed|shown|supplied)"
)
SAY = r"(?:say|mention|specif|stat|indicat|address|discuss|answer|tell|explain|describ|identif)\w*"
HOLD = r"(?:contain|include|provide|cover|have|give|offer|list|show|hold|return)"
SEEK = (
    r"(?:contact|consult|check|ask|visit|refer|call|e-?mail|reach|search|look|rephras|review|speak"
    r"|talk|clarif|verif|brows|(?:re)?send|double-check|read|reword|upload|shar|provid|specif"
    r"|get(?:ting)? in touch"
    r"|try(?= (?:again|another|a different|a more|(?:re(?:phras|word|fin|formulat)|ask|search"
    r"|contact|check|look|us|reach|call|provid|upload|consult|visit)ing|the following"
    r"|one of)\b|$)|confirm|seek"
    r"|(?:open|submit|rais)\w* a (?:support )?(?:ticket|request))(?:e|y|ing|ying)?\b"
)
YOU_COULD = (
    r"(?:you(?: (?:can|could|may|might|should|would|will)|'ll|'d)(?: also| always)?"
    r"(?: (?:want|wish|need|like|have|be able) to)?|(?:i|we)(?:'d| would)?(?: \w+ly)? "
    r"(?:recommend|suggest|advise|encourage)(?: that)?(?: you(?: to)?)?|consider"
    rf"|(?:it|it's|your|the) {FEW}(?:best|helpful|important|wise|worth\w*|advisable|idea"
    r"|recommended|bet|help)"
    r"(?: is| would be)?(?: to| if you(?: could)?)?)"
)
# Sources that can only be the system's own, unlike `your information` or `the materials`.
OWN_SOURCES = (
    r"\b(?:contexts?|passages?|excerpts?|snippets?|knowledge ?base|search results|sources"
    r"|(?:the|this|these|my|our) (?:text|documents?|documentation|docs)"
    rf"|{GIVEN} (?:\w+ )?{SOURCE}"
    rf"|{SOURCE} (?:{GIVEN}|(?:that )?(?:i|you)\b))"
)
ABSENT = r"(?:n't\b|\b(?:not?|cannot|nothing|none|neither|nowhere|missing|absent|silent|lacks?)\b)"
INFORMS = (
    rf"\b(?:{FACTS}|(?:{SAY}|{TOLD}s?|contains?|covers?|f[io]u?nd|helpful|useful|relevant"
    r"|anything"
    r"|nothing|enough|silent)\b)"
)
# Not to be able to do one of these is itself an answer.
ACTION = (
    r"(?:chang|process|cancel|refund|reset|updat|delet|issu|modif|edit|appl|waiv|ship|accept|book"
    r"|extend|remov|unlock|approv|guarantee|do (?:that|this|it) (?:for you|myself))"
)
PERSON = (
    r"\b(?:team|department|support|desk|staff|someone|somebody|agent|representative|specialist"
    r"|colleague|teammate|human|person|operator|advis[eo]r|expert|manager|supervisor|vendor|officer)s?\b"
)
I_WILL = (
    r"(?:(?:(?:just )?(?:one|a) moment|please \w+(?: on)?) while i|let me|allow me to"
    r"|i(?:'ll|'m|'ve| will| am| have)?(?: going to| have to| need to| to)?)"
    rf" (?:now |go ahead and )?{ADVERB}"
)
HELPER = (
    r"\b(?:team|department|office|support|desk|staff|someone|agent|representative|manager|expert"
    r"|professional|specialist|provider|administrator|advis[eo]r|colleague|(?:web)?site|page|portal"
    r"|archive|library|encyclopedia|search|records|report|guide|manual|sheet|sources?|section)s?\b"
)
