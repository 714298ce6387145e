# Two machines of four A100s. Give each its --machine_rank and the same --main_process_ip.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
mixed_precision: bf16
num_machines: 2
num_processes: 8
main_process_port: 29500
rdzv_backend: static
same_network: true
