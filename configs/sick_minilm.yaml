# SICK on all-MiniLM-L6-v2: minutes on a CPU. The rates were chosen on SICK's development set.
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
num_train_epochs: 3
learning_rate: 2.0e-4
head_learning_rate: 5.0e-4
save_strategy: epoch
save_total_limit: 1
seed: 1
