"""Default label vocabularies. A checkpoint keeps its own copy in config.json.

They are fixed, and not counted from the training set, so that training can continue on other data.
"""

LABELS = ("entailment", "neutral", "contradiction")
TWO_WAY = ("entailment", "non-entailment")
SINGLE_LABEL, MULTI_LABEL = "single_label_classification", "multi_label_classification"
UNKNOWN = "<unk>"
PADDING = "<pad>"

# Table 24 of the thesis, as relation=mid/coarse. Its "null" is a cluster like any other.
_RELATIONS = """
    det=det/det case=case/case punct=punct/null root=root/root nsubj=nsubj/subj obl=obl/obl
    amod=amod/mod obj=obj/obj nmod=nmod/mod aux=aux/null compound=compound/mod acl=acl/mod
    conj=conj/mod cc=cc/null nummod=nummod/mod mark=mark/mark nmod:poss=nmod/mod
    advmod=advmod/mod advcl=advcl/mod cop=cop/null xcomp=xcomp/xcomp compound:prt=compound/mod
    aux:pass=aux/null nsubj:pass=nsubj:pass/subj:pass expl=expl/null acl:relcl=acl/mod
    appos=appos/mod parataxis=parataxis/mod obl:agent=obl:agent/obl ccomp=ccomp/obj
    fixed=fixed/mod flat=fixed/mod obl:unmarked=obl/obl iobj=iobj/obj cc:preconj=cc/null
    det:predet=det/det csubj=csubj/subj discourse=punct/null dep=conj/mod nmod:unmarked=nmod/mod
    list=conj/mod vocative=mod/null orphan=obj/obj dislocated=conj/mod reparandum=conj/mod
    goeswith=fixed/mod csubj:pass=nsubj:pass/nsubj:pass nsubj:outer=nsubj/subj
    csubj:outer=csubj/subj
"""
_CONSTITUENTS = """
    ROOT S SBAR SBARQ SINV SQ ADJP ADVP CONJP FRAG INTJ LST NAC NML NP NX PP PRN PRT QP RRC UCP VP
    WHADJP WHADVP WHNP WHPP X EDITED META CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT
    POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB . , : `` '' -LRB-
    -RRB- $ # HYPH NFP ADD AFX GW XX
"""
_MODIFIERS = """
    ADJ ADV CAU COM CXN DIR DIS DSP EXT GOL LOC LVB MNR MOD NEG PNC PRD PRP PRR PRX REC TMP
"""

LABEL_SETS = ("fine", "mid", "coarse", "none")

POLARITIES = ("upward", "downward", "neither")
STANCES = ("asserted", "open", "denied", "alternative")
LINK_ROLES = (
    *("other", "subject", "object", "oblique", "owner", "modifier", "quantity", "adverb"),
    *("marker", "relative", "complement", "adjunct"),
)
WORD_KINDS = (
    *("other", "grammar", "noun", "pronoun", "verb", "adjective", "adverb", "number"),
    *("preposition", "and", "or", "hedge", "negation", "polarity item"),
    *("existential", "universal", "proportion"),
)


def dependency_clusters(label_set: str) -> dict[str, str]:
    """Map each Universal Dependencies relation to the label that the model sees."""
    clusters = {}
    for entry in _RELATIONS.split():
        relation, merged = entry.split("=")
        choices = (relation, *merged.split("/"), UNKNOWN)
        clusters[relation] = choices[LABEL_SETS.index(label_set)]
    return clusters


def constituent_labels() -> list[str]:
    """Penn Treebank phrase labels and part-of-speech tags."""
    return [UNKNOWN, *_CONSTITUENTS.split()]


def role_tags() -> list[str]:
    """PropBank roles as BIO tags, with their continuations (C-) and references (R-)."""
    roles = ["V", "ARGA", *(f"ARG{number}" for number in range(6))]
    roles += [f"ARGM-{modifier}" for modifier in _MODIFIERS.split()]
    prefixes = ("B-", "I-", "B-C-", "I-C-", "B-R-", "I-R-")
    return [PADDING, UNKNOWN, "O", *(prefix + role for role in roles for prefix in prefixes)]
