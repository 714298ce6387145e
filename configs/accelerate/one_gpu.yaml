# One GPU that has bf16: the first of CUDA_VISIBLE_DEVICES, or the one that --gpu_ids names.
compute_environment: LOCAL_MACHINE
distributed_type: 'NO'
mixed_precision: bf16
num_processes: 1
