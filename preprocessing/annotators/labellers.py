"""The role labellers. A new one is one file and one line here."""

from syntaxbert.preprocessing.annotators.allennlp_native import NativeAllenNlpLabeller
from syntaxbert.preprocessing.annotators.allennlp_process import AllenNlpProcessLabeller
from syntaxbert.preprocessing.annotators.registry import LABELLERS, PATH_LABELLERS
from syntaxbert.preprocessing.annotators.role_rules import RuleLabeller
from syntaxbert.preprocessing.annotators.tagger import TrainedLabeller

LABELLERS["allennlp"] = PATH_LABELLERS["archive"] = NativeAllenNlpLabeller
LABELLERS["allennlp-process"] = AllenNlpProcessLabeller
LABELLERS["rules"] = RuleLabeller
PATH_LABELLERS["folder"] = TrainedLabeller
