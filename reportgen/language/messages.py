"""Gives errors their messages, in the user's language, for the command line or for a Python caller."""

from collections.abc import Iterator
from contextlib import contextmanager

from reportgen.errors import InputError, Question, Reading
from reportgen.language.catalogue import Catalogue
from reportgen.language.keywords import FUNCTIONS

_FILE_ERRORS = {FileNotFoundError: "not_found", PermissionError: "no_permission"}


@contextmanager
def error_messages(lang: object, locales: object = None, *, python: bool = False) -> Iterator[None]:
    """Gives an `InputError` raised in the block its message, and turns an `OSError` into one.

    `lang` and `locales` are as the user gave them: if they are themselves at fault, the message is English.
    """
    try:
        try:
            yield
        except OSError as error:
            raise _as_input_error(error) from None
    except InputError as error:
        has_message = error.args != (error.code,)
        if not has_message:
            error.args = (_message(error, lang, locales, python),)
        raise


@contextmanager
def errors_in_python(lang: object, locales: object = None) -> Iterator[None]:
    """Gives errors their messages for a Python caller. A question ends with a line for each reading."""
    try:
        with error_messages(lang, locales, python=True):
            yield
    except Question as question:
        question.args = ("\n  ".join([str(question), *map(_as_call, question.readings)]),)
        raise


def built_in_catalogue(lang: str | None) -> Catalogue:
    """Returns the built-in sentences in this language, or else in English, whatever `--locales` holds."""
    try:
        return Catalogue(lang or "en")
    except InputError:
        return Catalogue()


def _as_input_error(error: OSError) -> InputError:
    file = str(error.filename2 or error.filename or "")
    code = _FILE_ERRORS.get(type(error), "file_error") if file else "system_error"
    return InputError(f"errors.{code}", file=file, detail=error.strerror or str(error))


def _message(error: InputError, lang: object, locales: object, python: bool) -> str:
    try:
        folder = str(locales) if locales else None
        return Catalogue(str(lang or "en"), locales=folder, python=python).error(error)
    except InputError:
        return Catalogue(python=python).error(error)


def _as_call(reading: Reading) -> str:
    """Returns a reading as the keywords to add, within the other function if it needs one."""
    keywords = [f"{name}={value!r}" for name, value in reading.options.items()]
    if reading.command:
        return f"{FUNCTIONS[reading.command]}({', '.join(['...', *keywords])})"
    return ", ".join(keywords)
