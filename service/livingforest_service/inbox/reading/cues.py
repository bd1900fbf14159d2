"""Turns of phrase that say what a sentence of prose is about, in English and Spanish."""

import re

from livingforest_engine.orders.vocabulary import fold

_LONGEST_ORDER = 8  # words, of one that holds no word of the game


def _any_of(*patterns: str) -> re.Pattern[str]:
    """Whole words, in a text as `_plain` leaves it. Spaces around a `|` are only layout."""
    joined = re.sub(r"\s*\|\s*", "|", " ".join("|".join(patterns).split()))
    return re.compile(rf"(?<!\w)(?:{joined})(?!\w)")


# A move's word in another sense.
_IDIOMS = _any_of(
    # as a noun
    r"""(?:nice | good | great | bad | smart | clever | bold | lucky | unlucky | wrong | a | your | my | his | her
        | best | that | every | the | bus) (?:move | draw | pass | stop | steal | plant)(?! \w*\d)""",
    r"(?:el | un | mi | tu | que | buen | mal | menudo | vaya | cada | de | primer) (?:paso | paro | robo)(?! \d)",
    r"(?:la | una | mi | tu) planta | planta \d{1,2}(?! ?(?:sol | agua | brote | viento | flor | en))",
    # `stop`, `pass` and `skip` take no object
    r"stop (?:by | in | off | round | it | me | that | your | #\w+ | (?!drawing | during)\w{2,}ing)",
    r"""(?:pass | skip) (?:on )?(?:by | me | my | your | our | the | it | this)(?= \w)(?! (?:\w+ )?(?:turn | go | round
        | time | bonus | action | rest | one))""",
    r"(?:te | os | le | les | lo | la | me | se | que | nos) pas(?:o | a | amos | ar | are)",
    r"""pas(?:o | a | ar | amos | are) (?:por | a | un | una | unas | unos | el | la)(?= \w)(?! (?:turno | ronda | ahora
        | hoy | esta))""",
    r"para(?= (?!(?:ya | aqui | ahi | ahora | cuando | si | de | por | antes | en | porque | y)\b)\w)",
    # with a particle, or in a set phrase
    r"""mov(?:e | ing) (?:over | on | along | it | in | out | house | home | aside)(?! (?:by )?(?:\d | one | two | three
        | four | five))""",
    r"draw your own | in advance | (?:birthday | christmas | credit) cards? | no paro de (?!robar)\w+",
    r"bear (?:with | in mind) | walk\w* the dog | (?:sacar | pasear | saco) al perro",
    # times and ordinals
    r"(?:esta | por la) manana",
    r"(?:at | by | on | round | day | a las | a la | ronda | dia) \d{1,2}(?! ?%)",
)
_REMARK = _any_of(
    r"is | are | was | were | has | had | been | what | nice | great | good | bad | terrible | awful | damn | sorry",
    r"drew | got | took | stole | did | yesterday | ago | last (?:round | turn | time | game) | hope | enjoy\w*",
    r"es | son | esta[nb]\w* | esta (?:muy | bien | \w+[nd]do | \w+ad[oa]) | eran? | fue",
    r"fueron | hay | ^que | buen[oa]?s? | mal[oa]?s? | maldit\w+ | vaya",
    r"menud\w+ | ayer | salio | espero | siento",
)
_CLAIM = _any_of(
    r"mine | choice | pick | want | like | need | please | for me | my (?:move | turn) | ill | will | going | time to",
    r"same | usual | mismo | siempre | (?:with | to) me | conmigo",
    r"mi[oa]s? | quiero | elijo | eleccion | para mi | mi jugada | por favor | voy | va | toca",
)
_TAKING_BACK = _any_of(
    r"scratch | never ?mind | ignore | disregard | forget (?:it | that | this | what | the) | cancel | kidding",
    r"joking | joke | jk | second thoughts? | changed? (?:my mind | that | it) | hold (?:on | off) | hang on",
    r"instead | i meant? | make (?:it | that) | correction | mistake | typo | oops | wrong | unsure | or not",
    r"not (?:sure | yet | now | certain) | let me (?:think | check | see) | need to think | think about",
    r"nvm | whoops | (?:take | took) (?:that | it) back | deciding | sleep on it | come to think | alternative\w*",
    r"dont (?:understand | get) | (?:every | each) (?:round | turn) | from now on | bust\w* | careful\w* | plan b",
    r"retiro | me vale | dejalo | borra\w* | me arrepiento",
    r"que sean? (?:un[ao] | dos | tres | \d) | hagas caso | con tal de | en su defecto",
    r"no (?:lo )?entiendo | que significa | cada (?:ronda | turno) | todas las rondas | pasarme | con cuidado",
    r"^\W*(?!thank | sorry | lov | enjoy | gracias | perdon | que)(?:\w+ ){1,3}(?:that | this | eso | esto)\W*$",
    r"(?:dont | do not) know (?:if | whether) | one (?:sec\w* | moment)",
    r"no se si | a no ser | un (?:momento | segundo)",
    r"let you know | get back to you | (?:id | would) (?:do | play) | was going to | dont (?:do | play | send)",
    r"olvida(?:lo | te | \s(?:eso | esto | lo)) | ignor\w+ | ni caso | cancel\w+ | anul\w+",
    r"broma | pensandolo | pensarlo | lo pienso | mas bien",
    r"mejor no | en (?:vez | lugar) | (?:queria | quise) decir | me equivoque | equivocado | me arrepenti | corrijo",
    r"rectifico | cambi\w+ de (?:idea | opinion) | aguant\w+ | no (?:lo tengo claro | estoy segur\w | hagas | juegues)",
    r"(?:todavia | aun | ahora | o) no | te (?:digo | confirmo) | iba a | yo que tu",
)
# At its start, these hang a sentence on the one before.
_HANGING = _any_of(
    r"then | actually | wait | but | rather | or | if | only | unless | provided | providing | assuming | as long as",
    r"though | although | otherwise | except | until | no(?=,) | not(?! bad) | thats(?! all | it)",
    r"(?:that | this) one | and(?= (?:the | a | one | another | also)\b)",
    r"espera | mejor | digo | pero | o | si(?![,.!] | \s*$) | solo | a menos | salvo | siempre (?:que | y cuando)",
    r"that (?:was | is) what | aunque | excepto | cuando | bueno no | es[t]?o(?! es todo)",
    r"y(?= (?:le | el | la | los | las | un | una | otr\w | tambien)\b)",
)
_OPENING_NOISE = re.compile(r"(?:\W|(?:p\.?[sd]|oh|ah|hm+|mm+|um+|ok|oops|uy|ay|sorry|perdon|well)\b)*")
_POINTING = _any_of(
    r"that | this | thats | the above | allowed | legal | possible | ok | okay | right | idea | think | better | wise",
    r"which | best | means? | (?<!hows )(?<!how is )it | cual | conviene",
    r"eso | esto | se puede | puedo | vale | posible | crees | parece | verdad | mejor | esta bien",
)
# Before a colon, or as its last word, these make the next line other than an order for now.
_REPORTING = _any_of(
    r"said | says? | suggest\w* | reckons? | told | did | played | sent | typed | example | options? | choices",
    r"either | between | should | could | would | might | if | dont | next (?:round | turn | time) | last \w+",
    r"(?:not | later)(?=.*:) | dijo | dice | sugier\w+ | aconsej\w+ | recomiend\w+ | hizo | hice | jugo | jugue",
    r"ejemplo | opciones | entre | deberia | podria | (?:no | luego)(?=.*:) | que viene | proxim\w | siguiente",
)
# What stands for a move's object or manner, in a sentence that does not name it.
_VAGUE = _any_of(
    r"(?:some | any | every)(?:thing | where)? | wh\w+ever | as | like | few",
    r"couple | bit | lots? | loads | \w{3,}est",
    r"best | far | corner | next | until | before | when | while | because | since | \w{3,}ly | then | stuff | things?",
    r"algo | algun\w* | lo que | donde | como | cualquier\w* | barat\w+ | mejor | esquina | hasta | cuando | porque",
    r"poco | par | mas | mientras | \w+mente | luego | \w+it[oa]s?",
)
_INTRODUCING = _any_of(
    r"my | mine | here | heres | orders? | moves? | turn | go | round \d+ | hi | hello | hey | dear | ok | so",
    r"mis? | ahi | aqui | alla | ordenes | jugadas?",
    r"turno | ronda \d+ | hola | buen[oa]s | querid[oa]s? | estimad[oa]s?",
)
_SMALL_TALK = _any_of(
    r"^(?:back | away | say | help | plan to) | madre mia | que tal",
    r"h(?:i | ello | ey) | dear | greetings | thank\w* | cheers",
    r"regards | wishes | (?<!push my )luck\w* | love\w* | happy | merry",
    r"see you | have an? | how | morning | afternoon | evening",
    r"night | week\w* | \w+days? | busy | work | home | kids",
    r"weather | late | delay | apolog\w+ | sent from | soon",
    r"game | well | played | fingers | nothing | not much | ugh",
    r"hola | buen[oa]s | salud\w+ | gracias | abrazo\w* | bes\w+",
    r"suerte | feliz | felices | como | nos vemos | perdon\w*",
    r"disculp\w+ | dias? | tardes? | noches? | semana | finde",
    r"trabajo | casa | retraso | enviado | partida | bien | dedos",
    r"nada | bonjour | salut | merci | hallo | danke | ciao | ola | oi | tel | \d{4} | \d{3}\W\d+",
)
_SMALL_PRINT = _any_of(
    r"confiden[tc]ial\w* | intended (?:recipient | only | solely) | in error | addressee | before printing",
    r"save (?:a tree | trees) | destinatario | por error | aviso legal | antes de imprimir | proteccion de datos",
)
_FOOTER = _any_of(r"^(?:sent (?:from | with | via) | enviado (?:desde | con) | (?:get | obtener) outlook)")
# After "New", "Nueva" or "Nuevo", these are no players.
_NEW_THINGS = _any_of(
    r"york | jersey | zealand | mexico | delhi | orleans | hampshire | england | brunswick | haven | south wales",
    r"caledonia | guinea | zelanda | laredo | esparta | andalucia | (?<=nuevo )leon",
    r"years? | day | round | turn | line | strategy | try | luck | phone | number | job | address | e-?mail | message",
    r"ano | dia | ronda | turno | linea | estrategia | intento | movil | telefono | numero | correo",
    r"direccion | mensaje",
)
_SET_PHRASE = re.compile(
    rf"^(?:new|nuev[ao]) (?:{_NEW_THINGS.pattern}(?![.@+-]\w)|(?:\w+ )?(?:street|st|road|rd|avenue)(?![^ ,]))"
    r"| (?:ltd|inc|llc)$"
)
# Beyond those that the everyday grammar knows.
_FUNCTION_WORDS = _any_of(
    r"me | us | him | you | your | we | they | our | it | is | are | was | were | be | been | has | had | does",
    r"without | about | but | when | later | soon | es | son",
    r"what | who | how | why | some | someone | anyone | somebody | anybody | whenever | whatever | very",
    r"yo | te | nos | lo | le | se | que | sin | para | pero | cuando | quien | alguien | muy | mis | tus | sus | fue",
)
_ENDS_IN_ADDRESS = re.compile(r"(?:\w@|www\.|://)[^\s:]{1,200}$")
_CONTACT_DETAILS = re.compile(r"\d[\d ().-]{5,}\d|\d{5}|www\.|\w@\w|^\w[\w .]{0,20}: ")  # no link: apps add their own


def without_idioms(sentence: str) -> str:
    return _IDIOMS.sub("something", _plain(sentence))


def is_remark(sentence: str) -> bool:
    """It says how things are, as "your wolf is a menace" does, and asks for nothing."""
    return bool(_REMARK.search(text := _plain(sentence).lstrip("¡"))) and not _CLAIM.search(text)


def is_vague(sentence: str) -> bool:
    return bool(_VAGUE.search(_plain(sentence)))


def is_plainly_prose(sentence: str) -> bool:
    text = _plain(sentence)
    is_marked = text.endswith((",", ":")) or _SMALL_TALK.search(text) or _IDIOMS.search(text)
    return bool(is_marked) or is_remark(sentence) or len(text.split()) > _LONGEST_ORDER


def is_set_phrase(text: str) -> bool:
    return bool(_SET_PHRASE.search(_plain(text)))


def has_function_word(text: str) -> bool:
    return bool(_FUNCTION_WORDS.search(_plain(text)))


def has_contact_details(text: str) -> bool:
    return bool(_CONTACT_DETAILS.search(text))


def is_small_print(text: str) -> bool:
    return bool(_SMALL_PRINT.search(_plain(text)))


def is_footer(text: str) -> bool:
    """What a mail program adds, at times with no blank line above it."""
    return bool(_FOOTER.search(_plain(text)))


def second_thought_in(sentence: str) -> str | None:
    """The words by which a sentence takes back the orders near it, asks about them, or makes them another's."""
    text = _plain(sentence)
    opening = _OPENING_NOISE.match(text)
    found = _TAKING_BACK.search(text) or _HANGING.match(text, opening.end() if opening else 0)
    if not found and "?" in text and not re.search(r"\b(?:this game|este juego)\b", text):
        found = _POINTING.search(text)
    if not found and text[-1:] not in ".!?" and not _ENDS_IN_ADDRESS.search(text):
        found = _REPORTING.search(text if text.endswith(":") else text.rpartition(" ")[2])
    if not found and text.endswith(":") and not (_INTRODUCING.search(text) or sentence.istitle()):
        return sentence.split()[0]
    return found and _as_typed(found[0], sentence)


def _as_typed(cue: str, sentence: str) -> str:
    words, length = re.findall(r"[\w'’]+", sentence), len(cue.split())
    phrases = (" ".join(words[place : place + length]) for place in range(len(words)))
    return next((phrase for phrase in phrases if _plain(phrase) == cue.strip(" .!¡")), cue)


def _plain(text: str) -> str:
    return re.sub("['’´`]", "", fold(text))
