"""Declining in English."""

from auditor.judges.declining.language import Language, phrases

_FEW = r"(?:[^ ]{1,30}+ ){0,5}"
_ADVERB = r"(?:(?:\w{2,12}ly|just|quite|still|also|even|too|yet|do|(?:seem|appear)s? to) ){0,2}"
_I_AM = rf"(?:i'?m|i am|i was|we're|we are|we were|am) {_ADVERB}"
_DO_NOT = rf"{_ADVERB}(?:do|does|did|have|has)(?: not|n'?t) {_ADVERB}"
_IS_NOT = (
    rf"(?:is|are|was|were|has|have|does|do|may|might|could)(?: not|n'?t) {_ADVERB}(?:been |be )?"
)
_CANNOT = (
    rf"(?:{_ADVERB}(?:can ?not|can'?t|could(?: not|n'?t)|won'?t(?: be able to)?)|(?:{_I_AM})?"
    r"(?:unable|(?:not|wasn't|haven't been) (?:able|allowed|permitted|in a position)) to)"
    rf" {_ADVERB}"
)
_FACTS = (
    r"(?:information|info|data|details?|answers?|knowledge|context|mentions?|idea|clue|specifics"
    r"|references?|records?|figures?|indication|guidance|insights?|documentation)\b"
)
# `No data cap` and `no information is shared` are claims.
_ANY_FACTS = (
    rf"{_FACTS}(?=$| (?:on|about|regarding|concerning|of|in|to|for|here|that|\w+ing|related)\b"
    r"| (?:is |was |were )?(?:available|found|provided|given|made)(?! to (?!me|answer)))"
)
_SOURCE = (
    r"(?:contexts?|documents?|documentation|docs|sources?|texts?|passages?|articles?|excerpts?"
    r"|results|information|knowledge(?: ?base)?|data(?:base|set)?|materials?|content|snippets?"
    r"|files?|paragraphs?|faqs?|manual|handbook|sections?|resources|records|references|chunks)\b"
)
_GIVEN = r"(?:provided|given|retrieved|supplied|available|shared|above|uploaded|attached|indexed)"
_SOURCES = (
    rf"(?:(?:any of )?(?:the|this|these|those|my|our|your) (?:(?!of |in )[\w'-]{{1,20}} ){{0,2}}?"
    rf"|{_GIVEN} )?{_SOURCE}(?: {_SOURCE})?(?: (?:that )?(?:(?:i|you)(?:'ve| have| was)?(?: been)? "
    rf"|currently )?(?:{_GIVEN}|have|found|reviewed|searched|can (?:see|access)|access to|here"
    r"|at (?:hand|my disposal))(?: (?:to|with) me| here| access to| in the \w+)?){0,2}"
)
_THEY = rf"(?:{_SOURCES}|it|they|these|what i (?:have|found|can see))"
_SUBJECT = r"(?:(?!(?<!you )(?:is|are|was|were) )[^ ]{1,300}+ ){0,25}?"
_TOLD = (
    r"(?:mentioned|specified|stated|provided|found|available|given|covered|included|addressed"
    r"|present|listed|discussed|described|contained|documented|detailed|identified|named|appear)"
)
_SAY = r"(?:say|mention|specif|stat|indicat|address|discuss|answer|tell|explain|describ|identif)\w*"
_HOLD = r"(?:contain|include|provide|cover|have|give|offer|list|show|hold|return)"
_SEEK = (
    r"(?:contact|consult|check|ask|visit|refer|call|e-?mail|reach|search|look|rephras|review|speak"
    r"|talk|clarif|verif|brows|(?:re)?send|double-check|read|reword|upload|shar|provid|specif"
    r"|get(?:ting)? in touch"
    r"|try(?= (?:again|another|a different|a more|(?:re(?:phras|word|fin|formulat)|ask|search"
    r"|contact|check|look|us|reach|call|provid|upload|consult|visit)ing|the following"
    r"|one of)\b|$)|confirm|seek"
    r"|(?:open|submit|rais)\w* a (?:support )?(?:ticket|request))(?:e|y|ing|ying)?\b"
)
_YOU_COULD = (
    r"(?:you(?: (?:can|could|may|might|should|would|will)|'ll|'d)(?: also| always)?"
    r"(?: (?:want|wish|need|like|have|be able) to)?|(?:i|we)(?:'d| would)?(?: \w+ly)? "
    r"(?:recommend|suggest|advise|encourage)(?: that)?(?: you(?: to)?)?|consider"
    rf"|(?:it|it's|your|the) {_FEW}(?:best|helpful|important|wise|worth\w*|advisable|idea"
    r"|recommended|bet|help)"
    r"(?: is| would be)?(?: to| if you(?: could)?)?)"
)
# Sources that can only be the system's own, unlike `your information` or `the materials`.
_OWN_SOURCES = (
    r"\b(?:contexts?|passages?|excerpts?|snippets?|knowledge ?base|search results|sources"
    r"|(?:the|this|these|my|our) (?:text|documents?|documentation|docs)"
    rf"|{_GIVEN} (?:\w+ )?{_SOURCE}"
    rf"|{_SOURCE} (?:{_GIVEN}|(?:that )?(?:i|you)\b))"
)
_ABSENT = r"(?:n't\b|\b(?:not?|cannot|nothing|none|neither|nowhere|missing|absent|silent|lacks?)\b)"
_INFORMS = (
    rf"\b(?:{_FACTS}|(?:{_SAY}|{_TOLD}s?|contains?|covers?|f[io]u?nd|helpful|useful|relevant"
    r"|anything"
    r"|nothing|enough|silent)\b)"
)
_HELPER = (
    r"\b(?:team|department|office|support|desk|staff|someone|agent|representative|manager|expert"
    r"|professional|specialist|provider|administrator|advis[eo]r|colleague|(?:web)?site|page|portal"
    r"|archive|library|encyclopedia|search|records|report|guide|manual|sheet|sources?|section)s?\b"
)
_FILLER = (
    r"sorry(?! (?:about|for|i|to|that|again)\b)|unfortunately|regrettably|sadly|honestly|actually"
    r"|well|currently|hmm+|oh|oops|and|so|therefore|thus|hence|as (?:a result|such)|because"
    r"|(?:as|since)(?= i\b| the| it| my)|please note(?: that)?|that said|with that|that way|e\.g"
    r"|i(?:'?m| am) (?:\w+ )?(?:sorry(?! (?:about|for|i|to)\b)|afraid)(?: that)?|in that case"
    r"|it (?:seems|appears)(?: that| like)?|(?:it )?looks like|in (?:short|summary|addition)"
    r"|instead|alternatively|otherwise|additionally|also|specifically|rather|again|then|note"
    r"|answer$|as far as i (?:can (?:tell|see)|know)$|i regret (?:to \w+ (?:you )?)?that"
    r"|as an? (?:\w+ ){0,2}(?:ai|model|assistant)(?= i\b)|to be honest|for (?:example|now)"
    r"|at (?:this time|the moment|present)|right now|in the meantime"
    r"|(?:based (?:\w+ )?on|according to|from|given|in|within|using) (?:only )?"
    rf"{_SOURCES}(?=$| i\b| the)"
    r"|(?:based on|according to|from) what (?:i|you)\S*(?: (?!is )\w+){1,3}$"
)

LANGUAGE = Language(
    turn=phrases(r"""
        \b(?:but|however|(?:al)?though|nevertheless|nonetheless|except|other than|while(?= (?:the|i
            |it|they|there|these)\b))\b
    """),
    pause=phrases(r"""
        ,(?!\d)(?! (?:[^ ,]{1,30} ){0,6}(?:is|are|was|were)(?: not|n't) (?:mentioned|specified
            |stated|in)\b)
        [ ]and(?= (?:i|we|it|there|the (?:\w+ ){1,2}(?:is|do|does|don't|doesn't)|unfortunately|(?:do
            |does|did|could)(?: not|n't)|can't|cannot|found no|(?:makes?|contains?) no)\b)
        (?<!might be)(?<!may be)(?<!could be)(?<!much)(?<!far)[ ](?=because\b|(?:as|since) (?:i|it
            |they|there|my
            |the(?! [^ ,.]+(?:[,.]|$| of)))\b)
        \bso(?= (?:i|it|the|that|there|you)\b)
    """),
    filler=phrases(rf"(?:(?:{_FILLER})(?: |$)){{0,4}}"),
    refusal=phrases(rf"""
        (?:i |we )?{_DO_NOT}(?:know|recall|remember|understand)\b
        (?:i |we )?{_DO_NOT}(?:have|see|find|found|possess|hold|been given) {_FEW}{_FACTS}
        (?:i |(?=did)){_DO_NOT}(?:see|find|found|get|catch|follow|learned|been trained)\b
        i {_DO_NOT}have (?:that|this|it|the|access|enough|(?:a|any) way|anything (?:about|on (?!my))
            |specific|exact|visibility)
        (?:i|we)(?: have|'ve| had| found| could find| can find| see) (?:got )?(?:no
            |insufficient) {_FEW}{_FACTS}
        (?:i (?:have no (?:way|access|comment)|lack)|(?:i )?found (?:nothing|no)|no comment$)\b
        (?:{_I_AM})?(?:not {_ADVERB}(?:100% )?(?:sure|certain)|unsure|uncertain)\b
        {_I_AM}(?:not (?:familiar|aware|finding|seeing|trained|equipped|designed|qualified)
            |unfamiliar)\b
        (?:i |we |the model )?{_CANNOT}(?:answer|say|tell|determine|be (?:sure|certain))\b
        (?:i |we |the model )?{_CANNOT}(?:find|locate|provide|give|share|retrieve) {_FEW}{_FACTS}
        (?!we)(?:i )?{_CANNOT}(?:find|locate|confirm|verify|comment|discuss|access|browse|recall|see
            |identify|assist|disclose|speculate|predict|advise|respond|calculate|fulfil+|comply
            |speak)\b
        (?=i|un|am)(?:i )?{_CANNOT}(?:help|provide|give|share|offer|do (?:that|this|it))\b
        i(?:'d| would| will|'ll)? (?:need more {_FEW}{_FACTS}|(?:rather|prefer) not)
        (?:(?:could|can) you (?:please )?)(?:rephrase|clarify)\b
        (?:{_THEY} )?{_DO_NOT}(?!tell us){_SAY}
        (?:{_THEY} )?{_DO_NOT}{_HOLD} {_FEW}(?:{_FACTS}|anything (?:on|about|re\w+)\b)
        {_SOURCES} {_DO_NOT}(?:{_HOLD} (?:that|this|it|anything|any|wh\w+|how)|cover|go into|relate
            |touch)\b
        (?:the |this |my |our )?(?:context|passage|text|excerpts|knowledge base|search results
            |{_GIVEN} (?:\w+ )?{_SOURCE}|{_SOURCE} (?:{_GIVEN}|(?:i
            |you)\b(?:\S* ){{1,4}}?\w+)) {_DO_NOT}(?!need|have to)\w+
        (?:{_THEY} |my search )?(?:{_HOLD}|make|ha)(?:s|ed)? no {_FEW}(?:{_ANY_FACTS}|results)
        {_THEY} (?:says?|mentions?) nothing\b
        {_SOURCES} (?:lacks?|(?:is|are) (?:insufficient|silent|unrelated|not (?:enough|sufficient
            |relevant|related)))\b
        (?:none of|nothing in|neither of|nowhere in) {_SOURCES}
        (?:none|neither|nothing|no(?= {_SOURCE}))(?: of (?:them|these|those|which)| {_SOURCE}| one
            | here| i (?:found|have|can see))? {_ADVERB}{_SAY}
        (?:my|the|a) search {_FEW}{_DO_NOT}(?:return|find|turn up|yield)
        there(?:'s| is| are| was| (?:seems|appears) to be| does)(?: no| not|n't
            | insufficient) {_FEW}{_ANY_FACTS}
        there(?:'s| is) nothing {_FEW}(?:in {_SOURCES}|about)
        (?:no|not enough|insufficient) (?:relevant |such |specific |matching )?{_ANY_FACTS}
        no (?:relevant |matching )?(?:results?|documents?|content|matches) (?:was |were )?found
        {_SUBJECT}(?:{_IS_NOT}|not )(?:something )?(?:{_TOLD} (?:or \w+ )?)?(?:anywhere )?(?:in|by
            |within|part of|among) {_SOURCES}(?: |$)
        (?:(?:this|that|the|such) (?:\w+ )?)?(?:information|answer
            |details?)(?: you{_FEW}\w+)? (?:{_IS_NOT}(?:{_TOLD}|known)|is unavailable)(?: to me
            | here| at \w+ \w+)?$
        {_SUBJECT}(?:that's not|it's not|is not|isn't) something (?:that )?i\b
        (?:it |this |that |(?:th(?:e|is|at)|your) (?:answer|question) )?{_CANNOT}be (?:answered
            |determined)\b
        {_SUBJECT}{_CANNOT}be (?:answered|determined|found|inferred) (?:from|in|with|using
            |based on) {_SOURCES}
        (?:it's|it is|it isn't) (?:unclear|not clear|(?:impossible
            |(?:not )?possible)(?<!s possible) (?:for me )?to (?:say|tell|determine|answer|know
            |provide))\b
        (?:(?:that|this|it|your|the)(?: question| topic| request| query)?(?:'s| is| falls| goes
            | (?:seems|appears) to be) )?(?:outside|beyond|out of) (?:of )?(?:my|(?:the )?scope
            |what i|{_SOURCES})\b
        (?:unknown|unanswerable|unclear|n/a|idk|empty response|not (?:known|found|mentioned
            |specified|stated))$
        i (?:{_DO_NOT}been|was(?: not|n't)) (?:provided|given|told)\b
        {_SUBJECT}(?:(?:is|are|seems|appears)(?: to be)? (?:unrelated|irrelevant)
            |{_IS_NOT}(?:related|relevant|relate|pertain)) to {_SOURCES}
        {_SUBJECT}(?:is|are|was|were)(?: not|n't) {_ADVERB}(?:mentioned|specified|stated|discussed
            |addressed)(?: anywhere| here| there)?$
        (?=.*{_OWN_SOURCES})(?=.*{_INFORMS})(?!.*\b(?:need|have|has|required?) to be\b|.*\b(?:says?
            |states?|shows?|indicates?|notes?|confirms?|suggests?|explains?
            |mentions?)(?<!not say)(?<!n't say) (?:that|you|it|we|there|the)\b|according
            |based)(?:(?!(?<!you )(?:is|are|was|were) (?!not?\b|missing|absent|silent
            |nothing))[^ ]+ )*?(?:(?:is|are|was|were) |[^ ]*?){_ABSENT}
    """),
    description=phrases(rf"""
        {_THEY} (?:does |seems? to |appears? to )?{_ADVERB}(?:discuss|focus|talk|mention|describe
            |deal|concern|relate|pertain|refer|outline|touch|cent[er]+|(?:is
            |are) {_ADVERB}(?:all )?(?:about|focused|limited|related|concerned))
        (?!(?:the|our) (?:materials?|resources|content|files?) (?:include|cover
            |contain)){_SOURCES} (?:does )?{_ADVERB}(?:cover|contain|include|provide|address|explain
            |detail|consist|list|give|offer|was cut off|go)
        {_THEY} (?:only|mainly|mostly|primarily|merely|does|do) (?:cover|contain|include|provide
            |list|give|state|say|note|address|explain)
        (?:there(?:'s| is| are)|i (?:did |do |can |could )?(?:only )?(?:see|found|find
            |have)) (?:only |some )?(?:\w+ )?(?:information|details|mentions?|references?|documents
            |articles|sections?) (?:on|about|of|to|regarding|related|for)\b
        (?:here(?:'s| is) )?what {_THEY} (?:do |does )?(?:cover|contain|include)
        the (?:only|closest) {_FEW}(?:information|documents?|match|mentioned
            |i (?:could |can )?f[io]u?nd)
        (?:the )?topics {_FEW}(?:include|are|covered)
        (?:sources?|references?|citations?)$
        (?:it|they) {_ADVERB}{_HOLD}s? {_FEW}(?:information|details|overview) (?:on|about|of
            |regarding)\b
    """),
    opening=phrases(r"""
        (?:if|for|to|regarding|as for|as to|about|on|without|once|should you|in order|when it comes
            |with|after|upon|given|despite|depending|due to|in case|as of my|than|instead of)\b
    """),
    negation=phrases(r"""
        ^(?:\w+ )?(?:not|no|nothing|none|without|omits?)\b|^(?:\w+ ){0,2}do(?:es)?(?: not|n't)
            |\b(?:is|are)(?: not|n't| absent| missing)\b
    """),
    courtesy=phrases(rf"""
        ^(?:{_I_AM})?(?:so |very )?sorry (?:about|for|i|to|that|again)\b
        ^(?:i |my |we )?(?:\w+ )?apolog
        ^(?:thanks|thank you|i appreciate|i (?:understand|realize|know) (?:that )?(?:you|this|how)
            |i wish|(?:i )?hope|good luck|have a \w+ day)\b
        ^(?:hi|hello|hey)(?: there)?$
        ^(?:(?:that's|that is|what) an? )?(?:good|great|interesting|excellent) question$
        ^(?:as |{_I_AM})(?:just )?(?:an?|the|your) {_FEW}(?:ai|model|assistant|(?:chat)?bot)\b
        ^{_I_AM}(?:here|designed|trained|built|meant|able|set up|limited|still learning)\b
        ^(?:i(?:'ve| have)?|after|having|upon) {_ADVERB}(?:search|look|review|check|read|went|gone
            |examin)\w*
        ^(?:i can only|my (?:knowledge|training|purpose|role|answers|responses|expertise))\b
        ^i(?: do not| don't| wouldn't)? want to (?:guess|speculate|give|provide|make|mislead|be
            |avoid)
        ^(?:you(?:'re| are)?|(?:the|your) (?:question|query)(?: is)?) (?:ask(?:s|ed|ing)|about
            |concerns|refers)\b
        ^(?:as much as )?i(?:'d| would) (?:love|like|be \w+) to (?:help|assist|answer)\b
        ^(?:could|can) you (?:please )?(?:provide|give|tell|share|specify) .{{8}}
    """),
    advice=phrases(rf"""
        ^(?:perhaps |maybe |just |or |kindly )?(?:please )?(?:{_SEEK}|see (?:the|our|your)|let (?:me
            |us) know|feel free|(?:don't|do not) hesitate|tell me|paste|point me)
        ^(?:perhaps |maybe )?{_YOU_COULD}(?: {_ADVERB}{_SEEK}|(?: do)?(?: the following)?$)
        ^(?:i|we)(?:'d| would)? (?:recommend|suggest) .{{0,80}}\b(?:page|site|website|report|team
            |department|{_SOURCE})
        ^you {_FEW}(?:find|get|obtain) (?:{_FEW}(?:{_FACTS}|help|assistance)|(?:this|that|it) (?:in
            |on|by|from|at)\b)
        ^(?:(?:could|can|would|do|did|are|were) you|(?:shall|should|can|may) i|is there|are there
            |(?:how|what) (?:else )?(?:can|may|would))\b
        ^(?:i|we)(?:'d|'ll|'m| would| will| am| can| could| may| might) {_ADVERB}(?:be )?
            (?:more than )?(?:able to )?(?:happy|glad|delighted|pleased|help|assist|try|do my best
            |take|look|check|search|answer|connect|forward|transfer|escalate|need|point)
        ^(?:[^ ]+ ){{0,12}}?(?:\w+'ll|can|could|may|might|will|should
            |would) {_ADVERB}(?:be (?:\w+ ){{1,2}}to )?(?:help|assist|advise|know|clarify|confirm
            |look into|(?:point|guide|direct|walk) you|be (?:reached|contacted)|(?:have|provide|give
            |offer|contain) {_FEW}{_FACTS})
        \b(?:best|right|good|better) (?:(?:person|people|place|team)s? to|source|resource
            |(?:point of )?contact|starting point|bet|placed|positioned|equipped)s?\b
        ^(?:here (?:are|is)|there are|here's|some|a few) {_FEW}(?:places|ways|suggestions|resources
            |next steps|(?:options|steps|things)(?: you| to| for|$))
        ^(?:suggestions?|recommendations?|(?:\w+ )?next steps|(?:here(?:'s| is) )?what you (?:can
            |could) (?:do|try)|where to \w+)\b
        ^(?:if|should) you(?:'d like| would like| (?:can |could )?(?:share|provide|give|tell|let
            |upload|paste|clarify|specify|need|have (?:any|an?|further|more|other|additional
            |access)))\b
    """),
    talk=phrases(rf"""
        ^(?!.*(?:\d|\b(?:puts?|gives?|places?|dates?) (?:it|the)\b)).*\b(?:information
            |(?<!in )questions?
            |query|details|context|documents?|documentation|knowledge base|topics?|help|helpful
            |assist\w*|(?:in)?accurate|up-to-date|reliable|official \w*\s?(?:site|website|source)s?
            |resources|vary|varies|confus\w+|typo|misspel\w+|uploaded|indexed|outdated
            |(?:in)?convenien\w+|frustrat\w+|possibilities|scope|speculat\w+|misleading)\b
        ^(?:it|they) {_ADVERB}(?:cover|contain|include|address|explain)
        ^(?:it's|it is) possible (?:that )?.*\b(?:covered|included|documented|spelled|private|recent
            |different|another|exists?)\b
        ^(?:i|my|me)\b(?!.*\b(?:that|is|was)\b)
        ^(?=.*{_HELPER}).*(?:'ll|\b(?:can|could|may|might|should|would|will)) {_ADVERB}(?:have
            |be (?!in|at|on|open|closed)|tell|get back|give|provide|offer|list|answer|explain|reach
            |contact|follow up|respond)
        ^(?=.*{_HELPER}).* (?:is|are) (?:\w+ )?(?:available|happy|glad|there to)\b
        ^(?!.*\d)(?:(?:they|these|those) {_ADVERB}(?:include|consist|list|provide|give|offer)
            |{_SOURCES} (?:is|are|(?:seems|appears) to be) (?:an?|from|just|only)\b)
        ^(?!.*\d)(?=.*{_ABSENT}).*\b(?:{_SAY}|appears?|listed|found|retrieved)\b
        \b(?:recommend|suggest|advise|best to|worth)\w* (?:you )?{_SEEK}
        ^(?:this|that) (?:does(?: not|n't) {_ADVERB}mean|(?:will|would) (?:let|allow|enable) me)\b
        \b(?:(?:better|more) luck|for me to|(?:is|are) missing$|^please log ?in\b)
        ^we(?:'re| are) {_ADVERB}(?:updating|improving|adding|working)
    """),
    report=phrases(rf"""
        ^{_THEY} (?:does )?(?!only|merely){_ADVERB}(?:(?:say|state|suggest|indicate|impl[yi]e?|show
            |confirm|point)s?\b|(?:mention|note|explain)s? (?:that|.*\b(?:is|was|are|were)\b)
            |(?:list|describe|give|name|identifie|mention|refer)s? .{{1,60}}(?<!such)
            (?<!well) as (?!well))
    """),
    guess=phrases(r"""
        \bi(?:'d| would| do)? (?:think|believe|guess|suspect|reckon|say|go with|pick|bet|estimate
            |assume|lean|can (?:say|tell you) that)\b(?! (?:it|you|your) (?:would|should|might|may
            |could))
        \bmy (?:best )?(?:guess|estimate|recollection|understanding is)\b
        \bi (?:can tell you|(?:do )?(?:know|recall|remember)) (?:that )?(?:it|he|she|the|they)\b
        \bis the (?:\w+ )?answer\b(?! i)
        \bgeneral (?:information|knowledge) that\b
        \b(?:know|sure) (?:(?:if|whether) it(?:'s| is) [^ ]+$|(?:probably|maybe|perhaps|possibly)\b)
        ^the (?:\w+ )?answer (?:to (?:your|the|this) question )?(?:is|would be) (?!not|un)
        ^(?:generally|typically|usually|in general)\b
        \bi (?:can|could) (?:confirm|share|report|clarify) that\b
        ^i can (?:\w+ ){1,3}(?:general|some|following) (?:\w+ )?(?:information|details|facts
            |overview)$
    """),
    statement=phrases(r"""
        ^(?:probably|maybe|perhaps|likely|possibly|roughly|approximately|around|about (?:\d
            |\w+ \w+s$))
        ^(?!(?:or|and|nor|such|including|like|which|who|whose|what|when|where|why|how|whether|if
            |that|as|in|on|at|for|to|with)\b)[^ ]+(?:'s (?:an?|the) |(?: [^ ]+){0,6}? (?:is|are|was
            |were|has|had|will|can|must|uses|costs|takes|lasts|opens|won|wrote|became)\b)
        ^(?:it|that|he|she|there)'s\b
    """),
    dependent=phrases(r"(?:because|as|since|which|whose|such as|including|so that)\b"),
    pointer=phrases(r"\b(?:that|this|it|one|sure|certain|answer|question)$"),
    contact=phrases(r"""
        \b(?:contact|call|e-?mail|reach)\w*(?: (?!(?:about|on|for|of|in|regarding|to
            |if)\b)[^ ]+){1,6}
    """),
)
