"""What a column's name says about it, in English, Spanish or German."""

import re
import unicodedata

_WORDS = {
    "user": """user u uid customer cust client person member reviewer rater student visitor viewer
        listener reader critic participant respondent player account usuario usuaria cliente
        persona alumno alumna estudiante nutzer nutzerin benutzer benutzerin kunde kundin
        teilnehmer anwender schuler""",
    "item": """item i iid movie film product prod book isbn asin song track artist album game joke
        anime show series business restaurant place recipe article video course sku pelicula
        producto articulo elemento libro cancion artista juego serie produkt artikel buch lied
        kunstler spiel objekt element""",
    "rating": """rating r rate score star value grade vote mark overall preference valoracion
        calificacion puntuacion puntaje nota estrella valor voto evaluacion bewertung note sterne
        punkte wert wertung""",
    "count": """count play playcount listen click view purchase quantity qty frequency visit hour
        reproduccion escucha cantidad conteo recuento compra visita vece clic anzahl menge
        wiedergaben aufrufe klick kaufe haufigkeit""",
    "date": """date time timestamp datetime ts day when ratedat createdat unixreviewtime fecha hora
        fechayhora marcatemporal marcadetiempo tiempo datum zeit zeitstempel zeitpunkt""",
    "weight": "weight confidence peso confianza gewicht gewichtung konfidenz",
    "title": "title titulo titel",
    "name": "name yourname nombre tunombre deinname ihrname",
    "id": "id nr no number num key code nummer numero codigo",
    "genres": "genre category categories tag genero categoria etiqueta kategorie kategorien",
    "age": "age edad alter",
    "summary": "total sum mean average avg promedio media suma summe mittelwert durchschnitt",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
_IDS = "id|idx|index|nr|no|number|num|key|code|nummer|name|nombre|title|titel"


def role_of(name: str) -> str | None:
    """ "user" for User ID, userId, id_usuario or Nutzer-Nr., and so on."""
    plain = unicodedata.normalize("NFKD", name[:80]).encode("ascii", "ignore").decode()
    plain = re.sub(r"\(.*?\)|\[.*?\]|:(token|float)", "", plain)
    words = re.findall(r"[a-z]+|\d+", re.sub("([a-z])([A-Z])", r"\1 \2", plain).lower())
    if len(words) > 1 and len(words[-1]) == 1:  # "Film S" is one of many, and no plural
        return None
    joined = "".join(words)
    bare = re.sub(f"^(id|nombre|codigo)(del|dela|de)?|({_IDS})$", "", joined)
    for word in (joined, bare):
        if role := _role(word):
            return role
    # "Book-Rating", "play count", "rating date": the last word says what it is.
    if len(words) == 2 and (role := _role(words[1])) in ("rating", "count", "date"):
        return role if _role(words[0]) or words[0] in ("my", "your", "review", "num", "n") else None
    return None


def _role(word: str) -> str | None:
    stems = (word, word.removesuffix("s"), word.removesuffix("es")) if len(word) > 3 else (word,)
    return next((_ROLES[stem] for stem in stems if stem in _ROLES), None)
