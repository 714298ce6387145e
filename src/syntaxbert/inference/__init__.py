"""From raw text to answers: the processor, the pipeline and `CrossEncoder`."""
