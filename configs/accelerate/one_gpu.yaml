# One GPU that has bf16. Without gpu_ids the Trainer would take every GPU of the machine, and multiply
# the batch. Choose another with --gpu_ids.
compute_environment: LOCAL_MACHINE
distributed_type: 'NO'
mixed_precision: bf16
num_processes: 1
gpu_ids: '0'
