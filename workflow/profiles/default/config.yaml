# Snakemake applies this to every call of the workflow.
forceall: true # prostrad's cache decides what is out of date.
rerun-incomplete: true
show-failed-logs: true
keep-going: true # What the other shards finish stays in the cache.
