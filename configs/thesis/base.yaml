# The thesis's optimisation (section 3.4). The other recipes in this folder extend it.
model_name_or_path: google-bert/bert-base-uncased
learning_rate: 3.0e-5
warmup_steps: 0.1
head_learning_rate: 5.0e-4
head_milestones: [1]
head_decay: 0.1
max_grad_norm: 1.0
per_device_train_batch_size: 32
max_words: 100
seed: 42
save_steps: 2000
