# The workflow's settings, with their defaults. Give yours in a copy (--configfile FILE), or as
# --config KEY=VALUE. Paths start from the folder that Snakemake is run in.

cohort: null # The cohort table. Required.
output: null # The output folder, which every node must see. Required.
recipe: default # A built-in recipe or a file.
options: [] # Further options of `prostrad run`, a word each: [--permutations, 1000, --seed, 7]

shards: 8 # The jobs that share each stage.
threads: 4 # Of each job.
memory_mb: 8000 # Of each job. A second attempt gets twice this, a third three times.
minutes: 60 # Likewise.
retries: 2 # Further attempts at a job that fails. Each resumes where the last stopped.

command: prostrad # Its name on PATH, or its path.
