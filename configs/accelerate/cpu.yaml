# One process on the CPU.
compute_environment: LOCAL_MACHINE
distributed_type: 'NO'
use_cpu: true
mixed_precision: 'no'
num_processes: 1
