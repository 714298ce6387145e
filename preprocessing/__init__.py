"""From files to features: readers, annotators, the annotation cache and the map stage."""
