"""The everyday vocabulary. Each meaning has its English phrases, then after `/` its Spanish ones.

A meaning in lower case is a word of the order language. One in capitals is for rules.py to use up, and so refuses
its order wherever no rule expects it. Phrases are read without case, accents or apostrophes.
"""

_VERBS = {
    "draw": "drawing /",
    "ROB": "/ robar, robo, roba, robare, robamos, robando, robame, me robas",  # to draw, or before a tile to steal
    "draw CARDS": "keep drawing, keep on drawing, continue drawing / sigo robando, sigue robando, seguir robando",
    "status": "review / analisis",  # which at a finished game has the review
    "draw 1": "hit me, twist /",
    "stop": """stopping, stop drawing, stop drawing cards, done drawing, close my line, close the line,
        close my help line / paro, para, parare, paramos, me paro, pararme, me planto, plantarme, me plantare,
        me voy a plantar, me quiero plantar, nos plantamos, plantate, te plantas, te paras, plantarse, me detengo,
        detener, detenerme, dejo de robar, dejar de robar, deja de robar, paro de robar, parar de robar, para de robar,
        cierro la linea, cierro mi linea, cerrar la linea, cerrar mi linea, cierra mi linea""",
    "STAY": "stay, stick, stand, i hold, ill hold, staying, sticking / me quedo, quedarme, cierro, lo dejo, freno",
    "dismiss": """dismissing, discard, discarding, get rid of / descarto, descarta, descartare, descartando, descartame,
        descartarla, descartarlo, descartala, descartalo, la descarto, lo descarto, me deshago de""",
    "attract": """attracting, recruit, summon / atraigo, atrae, atraere, atraemos, atraeme, me atraigo, recluto,
        reclutar""",
    "extinguish": """extinguishing, put out, putting out, douse / apago, apaga, apagare, apagamos, apagame, extingo,
        extinguir, extingue""",
    "plant": "planting / planto, planta, plantare, plantamos, plantame, siembro, sembrar",
    "move": """moving / muevo, mueve, movere, movemos, me muevo, moverme, me movere, mueveme, avanzo, avanzar, avanza,
        avanzare, adelanto""",
    "move TO": """/ mover a, mover al, muevo a, muevo al, me muevo a, me muevo al, moverme a, moverme al, avanzo a,
        avanzo al""",
    "steal": """stealing / quito, quita, quitare, quitando, le quito, le quita, quitale, quitarle, quitandole, le robo,
        robale, robarle, robandole""",
    "skip": "skipping / omito, omite, omitire",
    "pass": "passing / paso, pasa, pasare, pasamos",
    "ahead": """/ adelantar el robo, adelanto el robo, adelanta el robo, adelantar mi robo, adelanto mi robo,
        adelanta mi robo, robo por adelantado, robar por adelantado""",
    "undo": "take back / deshago, deshaz",
    "join": """joining, accept, im in, i am in, count me in, sign me up, deal me in / acepto, me apunto, apuntame,
        me uno, unirme, apuntarme, cuenta conmigo, contad conmigo, cuenten conmigo, me sumo""",
    "decline": "count me out / rechazo, la rechazo",
    "away": "im away, i am away, be away / estoy ausente, estare ausente, estare fuera, estar fuera, estar ausente",
    "back": "im back, i am back / he vuelto, estoy de vuelta",
    "rematch": "play again, another game / otra partida, jugar otra vez, jugamos otra",
    "resign": "/ abandono",
    "auto off": """turn off auto, turn auto off, cancel auto / quita el auto, quitar el auto, desactivar auto,
        desactiva el auto, desactivar el auto""",
    "plan off": "cancel my plan, cancel the plan / cancela mi plan, cancelar el plan",
    "language en": "language en, in english / idioma en, en ingles",
    "language es": "language es, in spanish / idioma es, en espanol, en castellano",
    # What these take, put or end says which order they are.
    "TAKE": """take, taking, get, grab, grabbing, pick, pick up, collect, buy, buying, choose, give me, gimme, ill have,
        i will have, i want, id like, i would like, go for, go with, show me, send me, lets have / cojo, coge, coger,
        cogere, tomo, toma, tomar, tomare, agarro, agarra, agarrar, pillo, pillar, me llevo, llevarme, me quedo con,
        quedarme con, me pido, mandame, enviame, muestrame, pido, compro, compra, comprar, elijo, dame, quiero,
        quisiera, conseguir, consiga, me cojo""",
    "DEAL": "deal, deal me, flip, pull, turn over / saco, saca, sacar, sacare, sacame, levanto, levantar",
    "PUT": "put, place, putting, placing / pongo, pon, poner, ponme, coloco, coloca, colocar",
    "GO": "go, going, advance, walk, hop, jump, leap / camino, doy, brinco",
    "END": "end, finish, ending, end of / termino, termina, terminar, acabo, acabar, fin de, fin del, finalizo, cedo",
    "USE": "use, spend, using, spending / uso, usa, usar, gasto, gasta, gastar, usando, gastando",
    "PLAY": "play / jugar, juego, jugamos, juguemos, a jugar",
    "FORGO": "/ salto, saltar, me salto, saltarme, renuncio a, renuncio al",
}

_THINGS = {
    "CARD": "card / carta",
    "CARDS": "cards / cartas",
    "STEP": """step, steps, space, spaces, spot, spots, rock, rocks, stone, stones, squares, places / pasos, casilla,
        casillas, espacio, espacios, roca, rocas, piedra, piedras, posicion, posiciones, lugares, puestos""",
    "1 STEP": "/ un paso, 1 paso",
    "CELL": "cell, square, slot / celda, hueco",
    "TILE": "tile, token, victory tile / loseta, ficha, loseta de victoria",
    "FIRES": "fires, flames / fuegos, llamas, incendios",
    "BONUS": "bonus, bonus action, extra action / bono, bonificacion, accion extra, accion de bonus, accion adicional",
    "DECK": "deck, solitary, solitaries / mazo, solitario, solitaria, solitarias",
    "SPIRIT": "spirit, piece, pawn / espiritu, peon",
    "GAME": "game, invitation, invite / partida, invitacion",
    "ACTION": "action, actions, last move, last action / accion, acciones, ultima jugada, ultima accion",
    "VALUE": "value, worth, number / valor, numero",
    "turn": "my go /",
    "autopilot": "/ piloto automatico",
    # Which card these are is for the player to say.
    "SOME_ANIMAL": "turtle, crow, deer, rabbit, bunny, monkey, snake / conejo, mono, venado, serpiente",
    "hornedowl": "horned owl /",
    "hippopotamus": "hippo /",
    "rhinoceros": "rhino /",
    "chimpanzee": "chimp /",
    "raccoon": "racoon /",
    "woodpecker": "/ pajaro carpintero",
    "varan": "fire varan / varano de fuego",
    "sun": "suns / soles",
    "water": "waters / aguas",
    "sprout": "sprouts / brotes",
    "wind": "winds / vientos",
    "flower": "flowers / flores",
}

_QUALIFIERS = {
    "safe": """safely, the safe way, without risk, without any risk, with no risk, no risk, risk free, until its risky,
        until it gets risky, until its not safe, until its no longer safe / segura, seguras, sin riesgo, sin riesgos,
        sin arriesgar, a lo seguro, sobre seguro, de forma segura, de manera segura, con seguridad, en modo seguro,
        mientras no haya riesgo""",
    "max": """maximum, as many as i can, as much as i can, as many as possible, as much as possible, what i can,
        as many as you can, as much as you can, all i can, whatever i can / lo maximo, lo maximo posible,
        lo maximo que pueda, lo que pueda, los que pueda, lo que se pueda, los que se pueda, lo mas posible,
        lo mas que pueda""",
    "max FIRES": "as many fires as i can, as many fires as possible, as much fire as i can /",
    "POSSIBLE": "i can, you can, that i can, possible / que pueda, que puedas, que se pueda, posible, posibles",
    "covered": "cover, enough water, enough water for / cubierta, cubiertos, cubrir, cubra, cubrirme",
    "until": "till, til / hasta que",
    "over": """above, more than, exceeds, goes over, goes above / por encima de, por encima a, mas de, supera, pasa de,
        mayor de, mayor que, supere, pase de""",
    "at": "on, in, into, onto /",
    "ALL": "all, all of, every, everything, any / todo, todos, todas, cualquier",
    "BOTH": "both / ambos",
    "MORE": "more, extra / mas",
    "ANOTHER": "another / otra, otro",
    "AGAIN": "again, once more, one more time / otra vez, de nuevo, una vez mas",
    "ONCE": "once / una vez",
    "TIMES": "times / veces",
    "2 TIMES": "x2, 2x",
    "3 TIMES": "x3, 3x",
    "UP_TO": "up to, at most / como mucho, como maximo",
    "AT_LEAST": "at least / al menos, por lo menos",
    "PERCENT": "percent, per cent / por ciento",
    "WHILE": "while, as long as / mientras, mientras que",
    "HAVE": "have, ive got, i have, reach, hit, get to / tener, tenga, tengo, llegar a, llegue a, juntar, alcanzar",
    "IS": "is, are, its, it is, im, i am / es, son, sea, estar, estoy, esten",
    "HERE": "here, there, right here, right there / aqui, aca, ahi, asi, como estoy",
    "FORWARD": """forward, forwards, ahead, clockwise / adelantar, adelante, hacia adelante, hacia delante,
        para adelante""",
    "THIS_TURN": "this turn, this round, for this round, for this turn / este turno, esta ronda, por esta ronda",
    "LAST": "last / ultima, ultimo",
    "REST": "rest, rest of, second, other / resto, resto de, resto del, segunda",
    "THE": "the, my / el, la, mi",
    "THAT": "that, this, it / ese, esa, eso, este, esta, esto",
    "THOSE": "those, these, them / los, las, esos, estos",
    "THEIR": "his, her, their, your / su, tu",
    "FROM_THEM": "from him, from her, from them, from you /",
    "A": "a",  # in Spanish it is also "to"
    "A THE": "/ al",
    "AN": "an / un, una",
    "TO": "to /",
    "NEAREST": "nearest, closest /",
    "TO THE NEAREST": "to the next /",
    "AMONG": "from, from among / de entre, entre",
    "WHICHEVER": "whichever / cualquiera",
    "OF": "of / de",
    "OF THE": "/ del",
    "BY": "by /",
    "FOR": "for / por, durante",
    "WITH": "with / con",
}

_JOINTS = {
    "and": "plus /",
    "or": "or else, otherwise, if not, failing that / si no, o si no, y si no, o bien",
    "THEN": "then, after that, afterwards, next, finally, lastly / luego, despues, entonces, por ultimo, finalmente",
    "OUT_OF_ORDER": "after, before / antes, despues de",
    "FIRST": "first, first of all / primero",
}

_COURTESIES = {
    # Before a verb.
    "LEAD": """i, ill, i will, will, i shall, id like to, i would like to, i want to, i wanna, i wish to, id love to,
        i would love to, im going to, i am going to, im gonna, gonna, going to, lets, let us, let me, i choose to,
        ill have to, i have to, id rather, go ahead and, go ahead, my move is, my move, my moves, my turn is,
        for my turn, for my first action, for my second action, as my bonus, for my bonus, with the bonus, happy to, ps
        / yo, tengo que, voy a, me voy a, vamos a, me gustaria, me encantaria, prefiero, decido, mi jugada,
        mi jugada es, mis jugadas, de bonus, como bonus, con el bonus, pd""",
    "CAN_YOU": "can you, could you, would you, will you / puedes, podrias",  # only with PLEASE
    "CAN_YOU TAKE": "can i have, could i have, may i have, can i get / me das",
    # Anywhere.
    "PLEASE": "please, pls, plz, kindly / por favor, porfa, porfavor, porfi, porfis, xfa",
    "FILLER": """ok, okay, k, alright, all right, well, so, now, for now, just, only, also, too, as well, this time,
        for me, today, cool, great, fine / orale, va, bueno, pues, venga, ahora, ya, solo, solamente, tambien, ademas,
        esta vez, por ahora, de momento, por hoy, hoy, para mi, oye, genial, perfecto, nomas""",
    "THANKS": """thanks, thank you, thx, ty, ta, many thanks, thanks a lot, thanks so much, thank you very much,
        thank you so much, thanks in advance, cheers / gracias, muchas gracias, mil gracias, gracias de antemano""",
    "SORRY": "sorry, oops, whoops, hmm, um / perdon, lo siento, uy, ups",  # between orders it may correct one
    "LAUGH": "haha, hahaha, lol, hehe / jaja, jajaja, jajajaja, jeje, jejeje",
    # As a clause of their own.
    "GREETING": """right, hi, hello, hey, hiya, dear, good morning, morning, good afternoon, good evening, evening,
        good night, night, bye, regards, best regards, kind regards, best, best wishes, all the best, love, take care,
        stay safe, see you, see ya, see you later, see you soon, see you tomorrow, see you next round, talk soon,
        good luck, good game, well done, well played, wish me luck, fingers crossed, feeling lucky, im feeling lucky,
        here goes, go on, here we go, lets go, your turn, your move, your go, over to you, too risky, just in case,
        sounds good, sounds fun, sounds great, cant wait, looking forward to it, thanks for the invite,
        thanks for the invitation, thanks for inviting me, sorry for the delay, sorry im late, no worries, no problem,
        no rush, have a nice day, have a good day, x, xx, xxx / hola, buenas, buenos dias, buen dia, buenas tardes,
        buenas noches, adios, chao, chau, saludos, un saludo, un abrazo, abrazo, abrazos, un beso, besos, besitos,
        hasta luego, hasta pronto, hasta manana, nos vemos, suerte, buena suerte, mucha suerte, deseame suerte,
        deseadme suerte, a ver que pasa, a ver que sale, a ver que tal, a ver si hay suerte, a ver, vamos, vamos alla,
        alla voy, alla vamos, me la juego, me arriesgo, te toca, os toca, tu turno, por si acaso, que ganas,
        gracias por la invitacion, gracias por invitarme, perdon por el retraso, perdon por la demora,
        perdona el retraso, sin prisa""",
    "EVERYONE": "everyone, everybody, guys, folks, team, friends / a todos, a todas, chicos, chicas, amigos, gente",
    "YES": """yes, yeah, yep, yup, why not, sure, of course, absolutely, definitely, with pleasure / claro,
        claro que si, vale, dale, por supuesto, de acuerdo, encantado, encantada, con gusto, con mucho gusto""",
    "SI": "/ si",  # "yes" without its accent, or "if"
}

# None of these ever plays.
_DOUBTS = {
    "NO": "no",
    "NOT": """not, dont, do not, wont, will not, cant, cannot, never, didnt, shouldnt, wouldnt, nope, nah, nothing,
        neither / nunca, ni, tampoco, nada, jamas""",
    "MAYBE": """maybe, perhaps, probably, possibly, might, may, could, should, would, id, can, shall, think, thinking,
        guess, suppose, wonder, wondering, whether, tempted / quiza, quizas, tal vez, a lo mejor, igual, capaz, creo,
        supongo, puede, puedo, podria, deberia, debo, probablemente, pensando, dudo""",
    "MAYBE draw 2": "draw too /",  # as a phone corrects it
    "IF": "if, unless, provided, in case, depending, depends / a menos que, salvo que, siempre que, depende",
    "LATER": """tomorrow, next round, next turn, next time, yet / manana, mas tarde, proxima ronda, siguiente ronda,
        proximo turno, siguiente turno, la proxima, todavia, aun""",
    "PAST draw": "drew, drawn / robe, robado, robaba, saque",
    "PAST stop": "stopped / pare, parado, me plante",
    "PAST dismiss": "dismissed, discarded / descarte, descartado",
    "PAST attract": "attracted / atraje, atrajo, atraido",
    "PAST extinguish": "extinguished / apague, apagado",
    "PAST plant": "planted / plante, plantado",
    "PAST move": "moved / movi, movio, movido, avance",
    "PAST steal": "stole, stolen / quite, quitado",
    "PAST skip": "skipped / omiti",
    "PAST pass": "passed / pase",
    "PAST TAKE": "took, taken, got, grabbed / cogi, cogido, tome, tomado",
    # It may mean `stop` or `pass`, or only close the mail.
    "PAUSE DONE": """done, im done, i am done, thats it, thats all, thats me, enough, thats enough, no more,
        no more cards, nothing else, im good, thatll do, that will do, call it a day / listo, hasta ahi, y ya, ya esta,
        eso es todo, nada mas, basta, suficiente, no mas, no mas cartas, no robo mas, no quiero mas,
        no quiero mas cartas""",
}

_UNITS = ("one two three four five six seven eight nine", "uno dos tres cuatro cinco seis siete ocho nueve")
_TENS = (
    "ten twenty thirty forty fifty sixty seventy eighty ninety",
    "diez veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa",
)
_TEENS = {"11": "eleven /", "12": "twelve / doce", "13": "thirteen / trece", "14": "fourteen / catorce"}


def _numbers() -> dict[str, str]:
    units, tens = (list(enumerate(zip(*map(str.split, words), strict=True), 1)) for words in (_UNITS, _TENS))
    numbers = {str(n): f"{english} / {spanish}" for n, (english, spanish) in units} | _TEENS
    for ten, (english_ten, spanish_ten) in tens:
        numbers[f"{ten}0"] = f"{english_ten} / {spanish_ten}"
        for unit, (english, spanish) in units if ten > 1 else ():
            joined = f"veinti{spanish}" if ten == 2 else f"{spanish_ten} y {spanish}"
            numbers[f"{ten}{unit}"] = f"{english_ten} {english} / {joined}"
    return numbers | {"15": "fifteen / quince"}


def phrases_in(*tables: dict[str, str]) -> dict[tuple[str, ...], tuple[str, str]]:
    """By its words, each phrase's meaning and language. A meaning with no `/` is spelt alike in both."""
    return {
        tuple(phrase.split()): (meaning, language if "/" in listed else "")
        for table in tables
        for meaning, listed in table.items()
        for language, phrases in zip(("en", "es"), listed.split("/"), strict=False)
        for phrase in phrases.split(",")
        if phrase.strip()
    }


PHRASES = phrases_in(_VERBS, _THINGS, _QUALIFIERS, _JOINTS, _COURTESIES, _DOUBTS, _numbers())
