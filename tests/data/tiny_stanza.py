"""Train real, tiny Stanza models with Stanza's own trainers. They parse badly."""

import hashlib
import json
import sys
from pathlib import Path
from unittest.mock import MagicMock, patch

import torch
from stanza.models import constituency_parser, lemmatizer, mwt_expander, parser, tagger, tokenizer
from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
from stanza.utils.datasets import prepare_tokenizer_data

from syntaxbert.preprocessing.rows import get_side
from tests.helpers import pairs

TRAINED = ("tokenize", "mwt", "pos", "lemma", "depparse", "constituency")


def write_corpus(folder):
    """Write synthetic sentences, in which "was never" is the multi-word token "wasnever"."""
    sentences = [get_side(row, "hypothesis") for row in pairs(150)]
    blocks, texts = [], []
    for each in sentences:
        texts.append(each["text"].replace("was never", "wasnever"))
        block = [f"# text = {texts[-1]}"]
        columns = zip(*(each[k] for k in ("words", "xpos", "heads", "deprels")), strict=True)
        for n, (word, tag, head, relation) in enumerate(columns, 1):
            if each["words"][n - 1 : n + 1] == ["was", "never"]:
                block.append(f"{n}-{n + 1}\twasnever" + "\t_" * 8)
            upos = "PUNCT" if tag == "." else "NOUN"
            block.append(
                f"{n}\t{word}\t{word}\t{upos}\t{tag}\tNumber=Sing\t{head}\t{relation}\t_\t_"
            )
        blocks.append("\n".join(block))
    (folder / "c.conllu").write_text("\n\n".join(blocks) + "\n\n")
    (folder / "c.txt").write_text("\n\n".join(texts) + "\n\n")
    (folder / "c.mrg").write_text("\n".join(each["tree"] for each in sentences[:40]))
    return sorted({word.lower() for each in sentences for word in each["words"]})


def train(target, work):
    words = PretrainedWordVocab(write_corpus(work))
    corpus, vectors = work / "c.conllu", target / "en/pretrain/tiny.pt"
    torch.manual_seed(0)
    Pretrain(vocab=words, emb=torch.randn(len(words), 8)).save(str(vectors))
    prepare_tokenizer_data.main(
        f"{work}/c.txt {corpus} -o {work}/labels -m {work}/mwt.json".split()
    )

    def run(module, name, flags):
        where = f"--save_dir {target}/en/{name} --save_name tiny.pt --shorthand en_tiny"
        module.main(f"{where} {flags}".split())

    files = f"--train_file {corpus} --eval_file {corpus} --output_file {work}/out.conllu"
    network = (
        f"{files} --wordvec_pretrain_file {vectors} --hidden_dim 16 --deep_biaff_hidden_dim 16 "
        "--word_emb_dim 8 --tag_emb_dim 8 --transformed_dim 8 --num_layers 1 --no_char --lr 0.02 "
        "--max_steps 40 --eval_interval 40 --batch_size 100 --no_second_optim"
    )
    run(
        tokenizer,
        "tokenize",
        f"--txt_file {work}/c.txt --label_file {work}/labels --mwt_json_file {work}/mwt.json "
        f"--dev_txt_file {work}/c.txt --dev_label_file {work}/labels --dev_conll_gold {corpus} "
        f"--conll_file {work}/out.conllu --lang en --emb_dim 16 --hidden_dim 16 --steps 200 "
        "--eval_steps 200 --lr0 0.02 --batch_size 16 --max_seqlen 200",
    )
    run(mwt_expander, "mwt", f"{files} --gold_file {corpus} --lang en --dict_only")
    run(tagger, "pos", f"{network} --lang en --composite_deep_biaff_hidden_dim 8")
    run(lemmatizer, "lemma", f"{files} --dict_only")
    run(parser, "depparse", f"{network} --lang en --no_checkpoint")
    scorer = MagicMock()  # The real one starts Java.
    scorer().__enter__().process().configure_mock(f1=0.5, treeF1=0.5, kbestF1=0.5)
    with (
        patch("stanza.models.constituency.parser_training.EvaluateParser", scorer),
        patch("stanza.models.constituency.retagging.build_retag_pipeline", return_value=None),
    ):
        run(
            constituency_parser,
            "constituency",
            f"--train_file {work}/c.mrg --eval_file {work}/c.mrg --lang en --retag_method xpos "
            f"--wordvec_pretrain_file {vectors} --hidden_size 16 --epochs 2 --epoch_size 60 "
            "--no_multistage --no_checkpoint --train_batch_size 10",
        )

    def entry(name):
        needs = [{"model": "pretrain", "package": "tiny"}] * (
            name in TRAINED[2:] and name != "lemma"
        )
        digest = hashlib.md5((target / "en" / name / "tiny.pt").read_bytes()).hexdigest()
        return {"tiny": {"md5": digest, "dependencies": needs}}

    english = {name: entry(name) for name in (*TRAINED, "pretrain")}
    english |= {"lang_name": "English", "packages": {"default": dict.fromkeys(TRAINED, "tiny")}}
    (target / "resources.json").write_text(json.dumps({"en": english, "url": "unused"}))


if __name__ == "__main__":
    train(*map(Path, sys.argv[1:]))
