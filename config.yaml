# Change these here, or with `--config KEY=VALUE`. Every size, seed, method and corpus is in workflow/config, and
# workflow/schemas/config.schema.yaml describes each key.
scale: quick # smoke, quick or full
news: null # a key of `corpora`, to replace the scale's own news corpus
data_mirror: null # a folder of the files under `downloads`; POLYTOPIC_DATA_MIRROR does the same
favorita: null # a folder of the files under `favorita_files`; by default `favorita` in the mirror
tuning: false # score on each real corpus's validation part, never its test documents, into results/SCALE-tuning
