"""Declining in Spanish."""

from auditor.judges.declining.language import Language, phrases

_FEW = r"(?:[^ ]{1,30}+ ){0,4}"
_FACTS = (
    r"(?:informacion|datos?|detalles?|respuestas?|idea|mencion|referencias?|constancia"
    r"|contexto|resultados?|conocimientos?)\b"
)
_SOURCE = (
    r"(?:contexto|documentos?|documentacion|textos?|fuentes?|fragmentos?|pasajes?|informacion"
    r"|base de (?:conocimientos?|datos)|material(?:es)?|archivos?|resultados|extractos"
    r"|datos recuperados)\b"
)
_SOURCES = (
    r"(?:el|la|los|las|est[aeo]s?|mis?|nuestr[ao]s?) (?:(?:primer|segund|tercer|otr|unic)\w* )?"
    rf"{_SOURCE}(?: (?!no )[^ ]+){{0,5}}?"
)
_SAY = (
    r"(?:mencion|especific|indic|dice|detall|abord|precis|explic|habl|aclar"
    r"|hacen? (?:referencia|mencion))\w*"
)
_HOLD = r"(?:contiene|incluye|proporciona|ofrece|aporta|cubre|tiene|da)n?"
_SEEK = (
    r"(?:consult|contact|comuni[cq]|revis|pregunt|visit|verifi[cq]|reformul|llam|escrib"
    r"|bus[cq]|ponte|ponerte|ponerse|pongase|acud|dirig|prob|prueb|intent|proporcion"
    r"|facilit)\w*"
)

LANGUAGE = Language(
    turn=phrases(r"\b(?:pero|sin embargo|no obstante|aunque|si bien|aun asi)\b"),
    pause=phrases(r"""
        ,(?!\d)| (?=(?:ya que|porque|puesto que) )|\b(?:por lo que|asi que|y(?= no ))\b
    """),
    filler=phrases(rf"""
        (?:(?:lo (?:siento|lamento)(?: mucho)?|lamentablemente|desafortunadamente|por desgracia
            |me temo que|lamento (?:decir|informar)\w* que|parece que|actualmente|(?:por|en) (?:el
            |este) momento|por (?:lo )?tanto|por favor|ademas|tambien|en (?:cambio|su lugar)|hola|yo
            |ya que|porque|puesto que|la verdad|(?:segun|con base en|basandome en|de acuerdo con
            |a partir de|con|en) {_SOURCES}(?=$| no ))(?: |$)){{0,4}}
    """),
    refusal=phrases(rf"""
        no (?:lo |la )?se(?=$| (?:si|que|cual\w*|quien\w*|cuan\w+|como|donde|nada|la|el|con
            |exactamente)\b)
        (?:no (?:estoy (?:\w+ ){{0,2}}segur[oa]|conozco|me consta|sabria)|(?:lo )?desconozco
            |ni idea)\b
        no (?:te |le |lo )?(?:he |logro |pude )?(?:entend|entiend|comprend)\w+
        no (?:tengo|tenemos|dispongo|disponemos|cuento|contamos|poseo|veo
            |encontramos) {_FEW}(?:{_FACTS}|acceso|forma)
        no (?:lo |la )?(?:he |pude |puedo |he podido |logro |logre )?(?:encontr(?:e|ado|ar)
            |encuentro|localizar)\b
        no (?:te |le )?(?:puedo|podre|pude|soy capaz de|estoy en condiciones de
            |me es posible) (?:respond|contest|ayud|proporcion|d[ae]|ofrec|confirm|brind|facilit
            |indic|acced|sab)\w*
        no (?:es posible|se puede|podemos) (?:respond|determin|sab|contest)\w+
        no (?:hay|existen?|se (?:ha |han )?(?:encontr|encuentr|proporcion|inclu
            |dispon)\w+) {_FEW}{_FACTS}(?=$| (?:sobre|acerca|en|de|al|para|a|que|relevantes?
            |disponibles?|suficientes?|especific\w+|relacionad\w+)\b)(?<!de datos)
        (?:{_SOURCES} )?(?:no|tampoco) (?:se )?(?:lo |la )?(?:{_SAY}|{_HOLD} {_FEW}{_FACTS})
        {_SOURCES} no (?:lo )?(?:{_HOLD}|tratan?|es suficiente)\b
        ningun[oa]? (?:de {_SOURCES}|{_SOURCE})
        (?:(?!es )[^ ]+ ){{0,20}}?no (?:se |esta\w* )?(?:aparece|figura|consta|encuentra|disponible
            |menciona|inclu|especifica|aborda|trata|detalla|indica|cub|contempla)\w* en {_SOURCES}
        (?:esa|esta|la) informacion (?:\w+ )?no esta disponible$
        {_FEW}(?:esta|queda) fuera de(?:l alcance| mis?\b)
    """),
    description=phrases(rf"""
        (?:{_SOURCES} |estos )?(?:\w+mente |solo |si )?(?:se (?:centra|enfoca|limita|refiere
            |menciona)|trata|habla|aborda|describe|menciona)n?\b
        (?:{_SOURCES} (?:\w+mente |solo |si )?|solo )(?:{_HOLD}|explican?|detallan?)\b
        (?:{_SOURCES} )?(?:es|son|parece ser) (?:solo )?(?:una? )?(?:lista|resumen|extracto
            |fragmento|descripcion|anuncio|resena|indice)\b
    """),
    opening=phrases(r"""
        (?:si|para|sobre|en cuanto|respecto|con respecto|sin|en caso|tras|despues de)\b
    """),
    negation=phrases(r"^(?:no|nada|ningun\w*|sin)\b"),
    courtesy=phrases(r"""
        ^(?:(?:muchas )?gracias|disculp|perdon|lamento|siento|(?:te |le )?pido disculpas|espero
            |entiendo|buena pregunta|un saludo|saludos)
        ^(?:he (?:revisado|buscado|consultado)|revise (?:los|la)|solo puedo|(?:como
            |soy un) (?:modelo|asistente|ia)\b)
    """),
    advice=phrases(rf"""
        ^(?:te |le |les |se )?(?:recom[ie]+nd|sugier|suger|aconsej
            |invit)\w+(?: (?:que |a )?(?:te |se )?(?:{_SEEK}|pong|lo siguiente)|$)
        ^(?:(?:puede|podria)s? |(?:lo mejor|es recomendable) (?:es |seria )?)?{_SEEK}
        ^(?:puede|podria)s?(?:$| (?:darme|indicarme|decirme|aclarar|especificar|compartir))
        \b(?:no dudes?|con (?:mucho )?gusto|encantad[oa]|(?:tu|su) disposicion|(?:ayudar|orientar
            |informar|asesorar|atender)(?:te|le|lo|la)|algo mas|hazmelo|hagamelo|avisame)\b
        ^si (?:me |lo )?(?:tienes?|dispones?|puedes?|necesitas?|deseas?|compartes?|das?
            |proporcionas?|indicas?|facilitas?)\b
        ^(?:quieres?|deseas?|necesitas?|(?:te|le) gustaria|hay algo|tienes? (?:alguna|otra))\b
    """),
    talk=phrases(r"""
        ^(?!.*\d).*\b(?:informacion|preguntas?|consultas?|detalles|documentos?|ayuda\w*|respuesta
            |contexto)\b
    """),
    report=phrases(rf"""
        ^(?:{_SOURCES} )?(?:si )?(?:indica|dice|senala|sugiere|menciona|afirma)n? que\b
    """),
    guess=phrases(r"""
        \b(?:creo|diria|supongo) que\b|^(?:generalmente|normalmente|en general|por lo general
            |la respuesta es)\b
    """),
    gives_up=phrases(r"\b(?:por (?:lo )?tanto|en consecuencia)\b"),
    dependent=phrases(r"(?:ya que|porque|puesto que|que|quien\w*|donde)\b"),
    statement=phrases(r"""
        ^(?:quiza|tal vez|probablemente|posiblemente|un[oa]s )
        ^(?!(?:o|y|ni|como|que|cual|quien|cuando|donde|si|incluid\w+)\b)(?:[^ ]+ ){0,6}?(?:es|son
            |fue|era|esta|tiene|cuesta|dura|tarda|sera|seria)\b
    """),
)
