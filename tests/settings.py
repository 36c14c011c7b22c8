from reportgen.settings import Settings


def presentation(**values):
    return Settings().changed(**values).presentation
