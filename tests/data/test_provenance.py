"""A parse is used only for its own text, and only by models whose rules are no newer."""

import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

from syntaxbert.core.errors import InputError
from syntaxbert.preprocessing.annotation import Annotation, AnnotationOptions
from syntaxbert.preprocessing.annotators.registry import get_parser
from syntaxbert.preprocessing.provenance import conversion_of, is_of_other_text
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import SIDES, Record, get_side
from syntaxbert.preprocessing.trees import parse_tree
from tests.data.test_readers import conllu
from tests.helpers import (
    DATA,
    FORMAT_1,
    lines,
    needs_data,
    pairs,
    parsed,
    plain,
    row_of,
    sentences,
    tiny,
    write,
)

PARSERS = {version: get_parser("spacy", None, version) for version in (1, 2)}


def annotate(rows, version=1, layers=("dependencies", "tree"), **options):
    options = AnnotationOptions(parser="spacy", meaning_version=version, **options)
    annotation = Annotation(layers, options)
    annotation.parser = PARSERS[version]
    return [row for _, row in annotation(Record(f"row {n}", row) for n, row in enumerate(rows, 1))]


def test_a_graft_scores_an_annotated_file_as_it_scores_the_text(cli, tmp_path):
    rows = [{side: row[side] for side in SIDES} for row in lines(FORMAT_1 / "graft.jsonl")]
    raw, done = write(tmp_path / "raw.jsonl", rows), tmp_path / "parsed.jsonl"
    cli("annotate", raw, done, "--parser", "spacy", "--srl", "rules")
    assert lines(done)[0]["premise_sources"]["words"].endswith("rules 1")
    expected = cli("predict", FORMAT_1 / "graft", raw).out
    assert cli("predict", FORMAT_1 / "graft", done).out == expected


def test_older_rules_give_way_but_gold_layers_and_frames_stay():
    raw = [{"premise": "The owl didnt see no-one.", "hypothesis": "It ran."}]
    (old,) = annotate(raw, layers=("dependencies", "tree", "frames"), srl="rules")
    (new,), (fresh,) = annotate([old], 2), annotate(raw, 2)
    assert new["premise_words"] == fresh["premise_words"] != old["premise_words"]
    assert len(new["premise_frames"]) == len(old["premise_frames"]) > 0
    assert annotate([fresh], 1) == [fresh]

    (gold,) = pairs(1)
    assert annotate([gold], 2) == [gold]
    (half,) = annotate([plain([gold])[0] | {f"{s}_tree": gold[f"{s}_tree"] for s in SIDES}])
    (again,) = annotate([half], 2)
    assert again["premise_tree"] == gold["premise_tree"]
    assert again["premise_sources"] == {"dependencies": PARSERS[2].signature}


def test_a_model_parses_again_what_newer_rules_made_and_needs_no_frames():
    raw = {"premise": "The owl ran."}
    (row,) = annotate([raw], layers=("dependencies", "tree", "frames"), srl="rules")
    newer = {
        layer: name.replace("rules 1", "rules 9") for layer, name in row["premise_sources"].items()
    }
    row |= {"premise_sources": newer, "premise_words": ["Other", "words", "here", "."]}
    assert annotate([row]) == [row]
    options = AnnotationOptions(parser="spacy", meaning_version=1)
    of_a_model = Annotation(("dependencies", "tree"), options, wanted=lambda _: True)
    of_a_model.parser = PARSERS[1]
    assert [found for _, found in of_a_model([Record("row 1", row)])] == annotate([raw])


def test_conllu_replaces_our_parse_and_its_record(tmp_path):
    (gold,) = pairs(1)
    (tmp_path / "f.conllu").write_text("".join(conllu(gold, side) for side in SIDES))
    path = write(tmp_path / "f.jsonl", annotate(plain([gold])))
    rows = Source(str(path), ReadOptions(conllu=[tmp_path / "f.conllu"])).rows()
    (row,) = annotate(rows, 2)
    assert (row["premise_heads"], list(row["premise_sources"])) == (gold["premise_heads"], ["tree"])


@pytest.mark.parametrize(
    ("source", "conversion"),
    [
        ("spacy en_core_web_sm 3.8.0 rules 1", 1),
        ("stanza 1.15.1 default 0123456789ab", 1),
        ("derived: stanza 1.15.1 folder 0123456789ab rules 2", 2),
        ("stanza, corrected by hand", None),
        ("file", None),
    ],
)
def test_our_own_parsers_are_told_from_others(source, conversion):
    assert conversion_of(source) == conversion


@pytest.mark.parametrize("maker", ["us", "an earlier release", "the user", "a treebank"])
@pytest.mark.parametrize("edit", [("was", "was not"), ("ed ", "es "), (".", "?"), (".", " twice.")])
def test_an_edited_side_is_parsed_again_only_if_the_parse_was_ours(maker, edit, caplog):
    released = lines(FORMAT_1 / "annotated.jsonl")[0]
    row = {
        "us": annotate(plain([released]))[0],
        "an earlier release": released,
        "the user": {k: v for k, v in released.items() if "sources" not in k},
        "a treebank": plain([released])[0] | {f"{s}_tree": released[f"{s}_tree"] for s in SIDES},
    }[maker]
    edited = row | {"hypothesis": row["hypothesis"].replace(*edit)}
    if maker in ("the user", "a treebank"):
        with pytest.raises(InputError, match=r"row 1: hypothesis has a parse of another.*reparse"):
            annotate([edited])
        (again,) = annotate([edited], reparse=True, srl="rules")
        assert get_side(again, "hypothesis") == get_side(annotate(plain([edited]))[0], "hypothesis")
        return
    with caplog.at_level(logging.WARNING, "syntaxbert"):
        (found,) = annotate([edited])
    assert get_side(found, "hypothesis") == get_side(annotate(plain([edited]))[0], "hypothesis")
    assert found["premise_tree"] == row["premise_tree"]
    assert "row 1: hypothesis had a parse of another text" in caplog.text


def test_an_edit_to_the_spaces_alone_is_seen():
    (row,) = annotate([{"premise": "There is no table."}])
    assert "notable" in annotate([row | {"premise": "There is notable."}])[0]["premise_words"]


@pytest.mark.parametrize("edit", [str.upper, lambda text: text.replace(" ", ", ", 1)])
def test_an_edit_to_case_or_commas_is_seen_in_a_released_file(edit):
    side = get_side(lines(FORMAT_1 / "annotated.jsonl")[0], "premise")
    assert not is_of_other_text(side)
    assert is_of_other_text(side | {"text": edit(side["text"])})


@pytest.mark.parametrize(
    ("sources", "named", "expected"),
    [
        (["spacy en_core_web_md 3.8.0 rules 1", "file"], None, ("spacy", "en_core_web_md")),
        (["derived: stanza 1.15.1 gum 0123456789ab"], None, ("stanza", "gum")),
        (["spacy en_core_web_md 3.8.0 rules 1"], "stanza", ("stanza", None)),
        (["spacy folder 0123456789ab rules 1"], None, ("stanza", None)),
        (["spacy a 1 rules 1", "spacy b 1 rules 1"], None, ("stanza", None)),
    ],
)
def test_a_checkpoint_takes_the_annotators_of_its_rows(sources, named, expected):
    found = AnnotationOptions(parser="stanza").following(
        {"tree": sources, "frames": ["rules 1"]}, AnnotationOptions(parser=named)
    )
    assert (found.parser, found.parser_model, found.srl) == (*expected, "rules")


def test_a_treebanks_respelling_is_no_edit():
    words = ["he", "said", "``", "-LRB-", "ca", "n't", "-RRB-", "''", "--", "U.S.", "."]
    assert not is_of_other_text({"text": 'He said "(can\u2019t)" \u2014 U.S.', "words": words})


def test_the_text_decides_the_words_where_a_tree_lacks_a_repeat():
    tree = "(ROOT (S (NP (NNS Owls)) (VP (VBD saw) (NP (DT the) (NN fox))) (. .)))"
    row = {"premise": "Owls saw the the fox .", "premise_tree": tree}
    (found,) = annotate([row], layers=["tree"])
    assert found["premise_words"] == row["premise"].split()
    assert (found["premise_xpos"][2:5], found["premise_tree"]) == (["DT", "DT", "NN"], tree)


@needs_data
@pytest.mark.parametrize("name", ["parsed/anli_dev.jsonl.gz", "original/glue_mnli_sample.tsv"])
def test_public_parses_are_kept(name):
    rows = annotate(Source(str(DATA / name)).rows(), 2, ["tree"])
    assert not any(f"{side}_sources" in row for row in rows for side in SIDES)


GERMAN = {
    "text": "Er ist im Haus.",
    "words": ["Er", "ist", "in", "dem", "Haus", "."],
    "xpos": ["PRP", "VBZ", "IN", "DT", "NN", "."],
    "heads": [5, 5, 5, 5, 0, 5],
    "deprels": ["nsubj", "cop", "case", "det", "root", "punct"],
}


@pytest.mark.parametrize("form", ["conllu", "beside", "json"])
def test_a_parse_with_a_multiword_token_is_kept(form, cli, tmp_path):
    row = row_of(GERMAN, GERMAN)
    text = conllu(row, "premise").replace("1-2\tx" + "\t_" * 8 + "\n", "")
    parses = tmp_path / "f.conllu"
    parses.write_text(text.replace("3\tin", "3-4\tim" + "\t_" * 8 + "\n3\tin") * 2)
    given = {
        "conllu": [parses],
        "beside": [write(tmp_path / "raw.jsonl", [dict.fromkeys(SIDES, GERMAN["text"])])],
        "json": [write(tmp_path / "rows.jsonl", [row])],
    }[form]
    flags = ["--conllu", parses] if form == "beside" else []
    cli("annotate", *given, tmp_path / "out.jsonl", "--parser", "spacy", *flags)
    (found,) = lines(tmp_path / "out.jsonl")
    assert GERMAN.items() <= get_side(found, "premise").items()
    edited = write(tmp_path / "edited.jsonl", [found | {"premise": "Er war im Haus."}])
    assert "row 1: premise has a parse of another" in cli("read", edited, status=2).err


@pytest.mark.parametrize(
    ("text", "words", "is_other"),
    [
        ("Il va au marché du port.", "Il va à le marché de le port .", False),
        ("Ela está no jardim.", "Ela está em o jardim .", False),
        ("She is happy.", "She is not happy .", True),
        ("A cat sleeps.", "A big dog sleeps .", True),
        ("Er ist im Haus.", "Er ist in dem Wald .", True),
    ],
)
def test_spelt_out_contractions_are_told_from_edits(text, words, is_other):
    assert is_of_other_text({"text": text, "words": words.split()}) == is_other


def test_a_kept_classifier_gives_each_word_of_a_multiword_token_its_pieces():
    _, processor = tiny("dep", keep_classifier=True)
    features, _ = processor.featurizer(row_of(GERMAN, GERMAN))
    assert [features["word_ids"].count(word) for word in range(6)] == [2, 3, 2, 3, 4, 1]


def test_the_tree_follows_the_users_arcs():
    gold = parsed(
        "The/DT/2/det horse/NN/7/nsubj raced/VBN/2/acl past/IN/6/case the/DT/6/det "
        "barn/NN/3/obl fell/VBD/0/root"
    )
    (row,) = annotate([row_of(gold, gold)])
    assert row["premise_tree"] == (
        "(ROOT (S (NP (NP (DT The) (NN horse)) (VP (VBN raced) (PP (IN past) (NP (DT the) "
        "(NN barn))))) (VP (VBD fell))))"
    )


@given(sentences(), st.integers(1, 60))
def test_any_given_arcs_give_a_tree_of_their_words(sentence, copies):
    size = len(sentence["words"])
    given = {name: sentence[name] * copies for name in ("words", "xpos", "deprels")}
    given["heads"] = [head and head + n * size for n in range(copies) for head in sentence["heads"]]
    given["text"] = " ".join(given["words"])
    tree = parse_tree(annotate([row_of(given, given)])[0]["premise_tree"])
    assert (tree.leaves, tree.tags) == (given["words"], given["xpos"])
