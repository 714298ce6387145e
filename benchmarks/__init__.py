"""Speed, memory and annotation quality. `make bench` runs the speed benchmark."""
