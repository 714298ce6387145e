"""The parsers. A new one is one file and one line here."""

from syntaxbert.preprocessing.annotators.registry import PARSERS
from syntaxbert.preprocessing.annotators.spacy_parser import SpacyParser
from syntaxbert.preprocessing.annotators.stanza_parser import StanzaParser

PARSERS["stanza"] = StanzaParser
PARSERS["spacy"] = SpacyParser
