"""The wording of clauses that assert nothing. Each pattern reads folded text."""

from auditor.judges.declining.language import phrases

# A courtesy's topic has no figure, and no verb of its own with which to assert something.
_TOPIC = (
    r"(?: (?!(?:is|are|was|were|has|costs?|takes?|will|because|since|which|that (?:we|you|the))\b)"
    r"[a-z'-]+){0,12}"
)
_SOURCE = r"(?:\w+ ){0,3}(?:documents?|context|passages?|information|sources?|articles?|text)"
_FEELING = (
    r"(?:(?:frustrat|annoy|disappoint|upsett|confus|worry|concern|excit)ing|stressful|inconvenient"
    r"|frustrated|upset|worried|disappointed)"
)
_PLACE = (
    r" (?:our|the|this|your)(?: [a-z'-]+){0,3} (?:pages?|site|website|faqs?|cent(?:er|re)|guide"
    r"|articles?|link|documentation|docs|policy|section)"
)
_FOR_MORE = r"for (?:more|(?:more |further |full |all the )?(?:details|information|info|help))"

COURTESY = phrases(rf"""
    (?:hi|hello|hey|dear|greetings|welcome|good (?:morning|afternoon|evening|day))(?: \w+)?
    sure(?: thing)?|certainly|of course|absolutely|ok(?:ay)?|alright|well|oh|ah|wow|great|perfect
    got it|understood|i see|no (?:problem|worries)|don't worry|my pleasure|(?:good)?bye|cheers
    take care|(?:best|kind|warm) (?:regards|wishes)|regards|sincerely|good news|enjoy(?: \w+){{0,3}}
    please|just ask|happy \w+ing|my name is \w+|i(?:'m| am) (?:your|an?) (?:\w+ ){{0,2}}assistant
    (?:(?:that|this)(?:'s| is) |what )?(?:an? )?(?:very |really )?(?:good|great|excellent
            |interesting|cool|nice)(?: question| point| to hear| choice)?
    (?:many )?thanks?(?: you)?(?: (?:so|very) much| a lot| again)?(?: for{_TOPIC})?
    you(?:'re| are) (?:\w+ )?welcome|have an? \w+ (?:day|evening|weekend|one|ride|trip)
    (?:(?:i|we)(?:'m| am|'re| are|'d be| would be|'ll be| will be) )?(?:\w+ )?(?:sorry|glad|happy
            |afraid)(?: (?:to (?:help|assist|hear|answer|explain)|for|about|i could|you){_TOPIC})?
    (?:i|we)(?:'m| am|'re| are) (?:\w+ )?here (?:to|for|if){_TOPIC}
    (?:i|we) can (?:\w+ )?(?:help|assist)(?: you)?(?: with (?:that|this))?
    (?:i |we |my |our )?(?:\w+ )?(?:apolog\w+|appreciate)(?: (?:for|your){_TOPIC})?
    (?:i|we) (?:can )?(?:\w+ )?(?:understand|know|see|imagine|reali[sz]e) (?:how|why|that|this)
            (?: \w+){{0,4}} {_FEELING}(?: (?:that|this|it)(?: \w+)? (?:is|be|was))?(?: for you)?
    (?:that|this|it)(?:'s| is| sounds| must be| can be| must have been) (?:\w+ )?{_FEELING}
    (?:i|we) (?:\w+ )?understand(?: (?:your|how){_TOPIC})?|good luck{_TOPIC}
    (?:i|we)(?:'ve| have)? got you(?: covered)?|you've come to the right place
    let's (?:\w+ ){{1,2}}(?:this|that|it)(?: \w+){{0,3}}|as an? (?:ai|\w+ model)(?: \w+){{0,2}}
    (?:please |you can )?(?:see|visit|check(?: out)?|read|refer to|consult){_PLACE} {_FOR_MORE}
    {_FOR_MORE}|(?:please |you can )?(?:see|visit|check out|refer to|consult){_PLACE}
    (?:you can )?(?:find|read|learn) (?:out )?more(?: \w+)? (?:here|(?:on|in|at){_PLACE})
    (?:(?:i'm|i am) (?:sorry|afraid) )?i (?:do not|don't) have (?:\w+ ){{0,3}}(?:knowledge
            |information|details|access) (?:about|on|of|to|regarding)
            (?: (?!but\b|because\b)[a-z'-]+){{1,20}}
    (?:i |we )?hope(?:fully)? (?:that |this |it |you ){{1,2}}\w+{_TOPIC}
    (?:please |just )?(?:let (?:me|us) know|tell me|(?:feel free|do(?:n't| not) hesitate) to (?:ask
            |let (?:me|us) know|reach out|contact (?:me|us)|get in touch)){_TOPIC}
    let me (?:check|help|look|see|explain){_TOPIC}
    (?:if|should) (?:you (?:have|need|want|would like)|you'd like|there(?:'s| is)) (?:any |some )?
            (?:more|other|further|additional|anything|help|questions?){_TOPIC}
    here(?:'s| is| are) (?:what|how|(?:the|some|a few|an?) (?:\w+ )?(?:steps|details|ways|summary
            |options|tips|examples?|answer|information|overview|breakdown)){_TOPIC}
    hola|buen[oa]s \w+|(?:muchas )?gracias(?: por{_TOPIC})?|de nada|claro|por supuesto|lo siento
    espero (?:que|haber){_TOPIC}|no dudes? en{_TOPIC}|si (?:tienes?|necesitas?) (?:mas|alg){_TOPIC}
    bonjour|bonsoir|merci(?: beaucoup)?(?: (?:de|pour){_TOPIC})?|bien sur|de rien|bonne journee
    (?:je suis )?desolee?|n'hesitez pas{_TOPIC}|j'espere que cela{_TOPIC}|cordialement
    hallo|guten \w+|(?:vielen dank|danke)(?: fur{_TOPIC})?|gerne?(?: geschehen)?|naturlich
    (?:es )?tut mir leid|ich hoffe|das hilft(?: \w+){{0,2}}
    (?:wenn|falls) sie (?:noch|weitere){_TOPIC}
    ciao|buongiorno|grazie|ola|obrigad[oa]|привет|здравствуйте|спасибо(?: за \w+(?: \w+)?)?
    [您你]好|(?:谢谢|感谢)\D{{0,8}}|不客气|好的|当然|很?抱歉|希望\D{{0,12}}帮\D{{0,4}}|祝[您你]\D{{0,8}}
    如果?[您你]?还?有(?:其他|任何)\D{{0,6}}|(?:请|欢迎)随时\D{{0,8}}
    こんにちは|\D{{0,16}}(?:ありがとうございま(?:す|した)|お気軽に\D{{0,12}})|申し訳(?:あり|ござい)ませんが?
    \D{{0,12}}(?:質問|不明な?点)が(?:あれば|ございましたら)|안녕하세요|\D{{0,12}}감사합니다|죄송합니다
""")

FRAME = phrases(rf"""
    however|unfortunately|also|additionally|in (?:summary|short|addition|contrast|other words)
    overall|finally|furthermore|moreover|therefore|specifically|alternatively|indeed|actually|plus
    by the way|on the other hand|for (?:example|instance)|(?:yes|yeah|yep)(?=,)
    did you know(?: that)?
    i(?:'m| am) (?:happy|glad|sorry) to (?:say|tell you|confirm|inform you) that
    (?:according to|based on) {_SOURCE}(?: provided| given| above| available| i have)?
    (?:the|our) {_SOURCE} (?:says?|states?|mentions?|indicates?) that
    (?:(?:please |just )?(?:note|remember|keep in mind|be aware)|it(?:'s| is) (?:also )?
            (?:important to note|worth noting)) that
""")
"""Words that lead into a claim and add nothing to it."""

ASKING = phrases(r"""
    (?:and |or |so )?(?:would|could|can|may|shall|should|do|does|did|is|are|was|have|has|will
            |what|which|who|when|where|why|how|anything)\b
    .*¿|.*[吗呢]\W*$|(?:voulez|souhaitez|puis|avez)-|(?:mochten|kann|haben) (?:sie|ich)
""")
"""Opens the part of a sentence that is a question."""

LEADING_UP = phrases(r"""
    (?:if|when|once|before|after|to|for|in order|as for|regarding|about|so that|si|wenn)\b|如果
""")
"""Opens a clause that leans on the next one."""
