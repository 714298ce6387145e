# Two processes on the CPU. Accelerate's MULTI_CPU needs MPI. MULTI_GPU starts the processes with
# torchrun, and on a machine with no GPU, or with --use_cpu, they talk through gloo.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
mixed_precision: 'no'
num_machines: 1
num_processes: 2
