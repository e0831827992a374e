# For `trl sft --config`: a LoRA for the tiny profile's model, from what
# `gloss distill --format completion -o triples.jsonl` wrote. With a GPU, delete the last three lines.
model_name_or_path: HuggingFaceTB/SmolLM2-360M-Instruct
datasets:
  - path: json
    data_files: triples.jsonl
output_dir: student
use_peft: true
lora_r: 16
lora_alpha: 32
lora_target_modules: [q_proj, k_proj, v_proj, o_proj, gate_proj, up_proj, down_proj]
learning_rate: 0.0005
num_train_epochs: 1
per_device_train_batch_size: 1
gradient_accumulation_steps: 4
logging_steps: 10
save_strategy: "no"
report_to: none
use_cpu: true
bf16: false
gradient_checkpointing: false
