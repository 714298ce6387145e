"""From raw text to a trained model on the stock Trainer: `python own_trainer.py ENCODER CSV OUT`.

The file has the columns `sentence` and `label`, which is 0 or 1.
"""

import sys

import torch
from datasets import Dataset
from transformers import AutoTokenizer, Trainer, TrainingArguments

from syntaxbert import SyntaxBertForSequenceClassification, SyntaxBertProcessor

encoder, file, output = sys.argv[1:]
model = SyntaxBertForSequenceClassification.from_encoder(
    encoder, architecture="dep", parser="spacy", text_columns=["sentence"], num_labels=2
)
processor = SyntaxBertProcessor(AutoTokenizer.from_pretrained(encoder), model.config)
trainer = Trainer(
    model,
    TrainingArguments(output, save_strategy="no"),
    train_dataset=Dataset.from_csv(file).map(processor.encode, batched=True),
    data_collator=processor.collator,
    processing_class=processor,
    optimizers=(torch.optim.AdamW(model.parameter_groups(3e-5, 5e-4)), None),
)
trainer.train()
trainer.save_model()
