"""One run: load, check, train, score, save."""

import logging
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from transformers import set_seed

from syntaxbert.console import command_line
from syntaxbert.evaluation.identity import SET_PREFIX, Identity
from syntaxbert.evaluation.lookup import describe_sources
from syntaxbert.evaluation.seen import FEW_SHOT_FILE, SEEN_FILE
from syntaxbert.pages.tables import accuracy_table, print_tables
from syntaxbert.preprocessing.map_stage import PreparedSet
from syntaxbert.preprocessing.ownership import CARD
from syntaxbert.preprocessing.scratch import scratch
from syntaxbert.training.arguments import Arguments, parse_arguments
from syntaxbert.training.base_scores import with_base_scores
from syntaxbert.training.card import write_card
from syntaxbert.training.data import RunData, RunDataLoader
from syntaxbert.training.description import describe
from syntaxbert.training.earlier_runs import keep_reading_loss
from syntaxbert.training.hub import HubPusher
from syntaxbert.training.identity import annotator_versions, identify
from syntaxbert.training.launch import check_batch, once_per_machine, report_batch
from syntaxbert.training.output_folder import OutputFolder
from syntaxbert.training.results import TEST_PREDICTIONS, Results, result_files
from syntaxbert.training.resuming import check_resume, finished_identity, saved_identity
from syntaxbert.training.scoring import predict, score_sets
from syntaxbert.training.shipped_head import against_shipped_head, shipped_head_tables
from syntaxbert.training.start import load_model, settle_labels
from syntaxbert.training.trainer import NliTrainer, build_trainer, choose_metrics

logger = logging.getLogger("syntaxbert")


class Run:
    """A run whose model is loaded, and whose flags fit what it resumes.

    Args:
        workspace: a temporary folder that lasts as long as the run.

    Attributes:
        finished: the identity of this same run, if its folder holds it finished.
    """

    def __init__(self, arguments: Arguments, folder: OutputFolder, workspace: Path) -> None:
        self.arguments, self.folder, self.workspace = arguments, folder, workspace
        self.training, resumed = arguments.training, folder.resumed
        set_seed(self.training.seed)
        self.model, self.processor = load_model(arguments, resumed)
        choose_metrics(arguments, self.model.config)
        self.loader = RunDataLoader(arguments, self.processor, workspace)
        if resumed:
            keep_reading_loss(self.model.config, resumed, arguments.model.reading_loss)
            self.loader.continue_run(saved_identity(resumed))
        self.identity = identify(arguments, self.model, self.loader)
        self.finished: Identity | None = None
        if resumed:
            check_resume(resumed, self.identity, self.loader)
            self.finished = finished_identity(folder, self.identity)

    @property
    def has_work_left(self) -> bool:
        """Whether there is anything to train, or a set that was not yet scored."""
        sets = {key for key in self.identity if key.startswith(SET_PREFIX)}
        return self.finished is None or not sets <= self.finished.keys()

    def claim_folder(self) -> None:
        """Refuse to start if a file that the run will write is in the way."""
        sources = self.loader.sources
        names = result_files(sources.evaluation, has_test_set=sources.test is not None)
        names += [FEW_SHOT_FILE] if self.arguments.data.few_shot else []
        if self.training.do_train:
            is_done = self.finished is not None
            self.folder.claim([*names, CARD, SEEN_FILE], self.processor, is_done=is_done)
        else:
            self.folder.claim(names)

    def _load_data(self) -> tuple[RunData, Identity]:
        data = self.loader.load()
        if self.model.config.definition.backbone.is_frozen:
            data = with_base_scores(data, self.model, self.processor, self.training)
        return data, annotator_versions(self.loader)

    def _record_in_config(self, train: PreparedSet) -> None:
        """Have the model's config say what it is trained on."""
        config, processor = self.model.config, self.processor
        settle_labels(config, train.features.unique("labels"))
        processor.options = processor.options.following(train.sources, self.arguments.annotation)
        config.update(processor.options.as_stored())
        config.run_identity = self.identity
        config.layer_sources = {layer: sorted(each) for layer, each in train.sources.items()}

    def carry_out(self, hub: HubPusher) -> Results:
        """Prepare the data, train, score and write."""
        data, versions = once_per_machine(self.training, self.workspace, self._load_data)
        self.identity |= versions
        if data.train:
            check_batch(self.training, len(data.train.features))
            report_batch(self.training)
            self._record_in_config(data.train)
        trainer = build_trainer(self.arguments, self.model, self.processor, data)
        trainer.accelerator.wait_for_everyone()  # Every process has checked the folder.
        results = Results()
        if data.train:
            trainer.seen = data.seen
            results.metrics = trainer.train_in(self.folder, hub, is_done=self.finished is not None)
            results.metrics["train_samples"] = len(data.train.features)
        with self.folder.writing() as into:
            if data.train:
                trainer.save_final_model(into)
            self._score(trainer, data, results, into)
            if self.folder.is_writer:
                self._write(data, results, into)
        if data.train:
            self.folder.clear_checkpoints()
        return results

    def _score(self, trainer: NliTrainer, data: RunData, results: Results, into: Path) -> None:
        """Add each set's scores to `results`, and write its predictions."""
        flags = self.arguments.data
        metrics, results.reports, outcomes = score_sets(
            trainer, data.evaluation, flags.two_way_rule, into, flags.metric_name
        )
        results.metrics |= metrics
        if self.folder.is_writer:
            results.metrics |= against_shipped_head(self.model, self.loader, data)
        if data.test:
            *_, metrics = predict(trainer, data.test, "predict", str(into / TEST_PREDICTIONS))
            results.metrics |= metrics
        # Only an unbroken run's time can be compared.
        seconds = None if self.folder.resumed else results.metrics.get("train_runtime")
        results.record = describe(self.arguments, self.model)
        results.record |= {"identity": self.identity, "train_runtime": seconds, "sets": outcomes}
        results.record["sources"] = describe_sources(self.loader.sources.evaluation)

    def _write(self, data: RunData, results: Results, into: Path) -> None:
        if self.finished is not None:
            results.keep_earlier(self.folder.path, into)
        results.write(into)
        data.write_records(into)
        if data.train:
            write_card(self.arguments, self.model, self.loader.sources, results, into)


def run(arguments: Arguments) -> dict[str, float]:
    """Carry a run out, and return what it writes to all_results.json."""
    folder = OutputFolder(arguments.training)
    with folder.locked(), scratch() as workspace, redirect_stdout(sys.stderr):
        folder.choose_start(arguments.run.overwrite_output_dir)
        current = Run(arguments, folder, workspace)
        if current.has_work_left:
            current.claim_folder()
        hub = HubPusher(arguments.training, workspace, arguments.training.do_train)
        if current.has_work_left:
            results = current.carry_out(hub)
        else:
            logger.info(f"{folder.path} is finished, so there is nothing to resume.")
            results = Results.read(folder.path)
        hub.push_run(folder.path)
    if results.reports and folder.is_writer:
        title = f"{current.model.config.architecture} in {folder.path}"
        print_tables([accuracy_table(title, results.reports)])
    if folder.is_writer:
        print_tables(shipped_head_tables(results.metrics))
    return results.metrics


def main(argv: Sequence[str] | None = None) -> None:
    """Run `[RECIPE] [flags]` as a command."""
    with command_line():
        run(parse_arguments(sys.argv[1:] if argv is None else argv))
