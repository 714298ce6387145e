"""What a dependency tree says about inference: polarity, stance and who does what to whom."""
