"""The words that gradebooks use, in English and in some other languages of Canvas and Moodle."""

import re

_COLUMNS = {
    "id": "id, identifier, identificador, identifiant, identificativo, identificatie",
    "login": (
        "sis user id, sis login id, integration id, id number, student id, student number, sid, "
        "username, login, github, github username, github_username, id-nummer, matrikelnummer, "
        "anmeldename, número de id, nombre de usuario, numéro d'identification, "
        "email, e-mail, email address, e-mail-adresse, e-mailadres, dirección de correo, "
        "adresse de courriel, indirizzo email, endereço de email"
    ),
    "name": (
        "student, student name, full name, name, first name, firstname, vollständiger name, "
        "vorname, estudiante, alumno, nombre, nombre completo, étudiant, nom complet, prénom, "
        "studente, nome, nome completo, aluno, volledige naam, voornaam, naam"
    ),
    "surname": (
        "last name, lastname, surname, nachname, apellido, apellidos, apellido(s), nom, "
        "nom de famille, cognome, sobrenome, achternaam"
    ),
    "group": "group, group name, group_name, team, gruppe, grupo, groupe, gruppo, groep",
}
"""The headings of the columns that say who a student is, by the kind of column."""
_KIND_OF = {title: kind for kind, titles in _COLUMNS.items() for title in titles.split(", ")}

GRADE = {"grade", "bewertung", "calificación", "note", "valutazione", "nota", "cijfer"}
"""The column to fill in Moodle's grading worksheet."""
MAXIMUM = {"maximum grade", "bestwertung", "calificación máxima", "note maximale"}
"""The column of the worksheet that holds the full marks."""
POINTS = re.compile(r"(?i)points possible|max(imum|\.)?( points| marks?| grade| score)?|out of")
"""The label of a row, or of a column, that holds the full marks."""
MENTIONS_POINTS = re.compile(r"(?i)\b(?:possible|max|maximum|out of)\b")
"""Part of the heading of a column that may hold full marks, though it doesn't say whose."""
POINTS_IN_TITLE = re.compile(
    r"(?i)(?:\bout of|\bmax(?:imum|\.)?|\bpts:|(?<![0-9])/) ?([0-9]+(?:[.,][0-9]+)?)"
    r"|([0-9]+(?:[.,][0-9]+)?) ?(?:points|pts|marks|punkte|puntos)\b"
)
"""The full marks in a column's own heading, as in `Nim (out of 20)`."""
CANVAS_ASSIGNMENT = re.compile(r".* \([0-9]+\)")
"""The heading of an assignment in Canvas's export, which ends in the assignment's id."""
NO = {"no", "nein", "non", "nee", "não"}
"""What Moodle's worksheet says under `Grade can be changed` if a grade is locked."""
NOT_POINTS = re.compile(
    r"(?i).*\((percentage|letter|prozentwert|note|porcentaje|letra|pourcentage|lettre)\)"
)
"""The heading of a column in which Moodle shows marks in another way than as points."""
SUMMARY = re.compile(
    r"(?i)((class|grand|sub|overall) ?)?"
    r"(totals?|sum|average|mean|median|count|minimum|maximum|summe|gesamt|durchschnitt|promedio"
    r"|moyenne):?"
)
"""The label of a row that sums up the others."""


def kind_of(heading: str) -> str:
    """Return `id`, `login`, `name`, `surname` or `group` for such a heading, and else nothing."""
    return _KIND_OF.get(heading.casefold().replace("’", "'"), "")  # noqa: RUF001
