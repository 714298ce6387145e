# SemBERT's settings, which LingBERT shares. Pass --architecture bert, sembert or lingbert.
model_name_or_path: google-bert/bert-base-uncased
architecture: lingbert
learning_rate: 2.0e-5
head_learning_rate: 2.0e-5
head_schedule: encoder
per_device_train_batch_size: 32
num_train_epochs: 2
max_words: 100
num_frames: 3
role_size: 10
word_pooling: conv
two_way_rule: argmax
save_steps: 2000
