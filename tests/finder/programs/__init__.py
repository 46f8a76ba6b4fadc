"""Makes a CUDA program from a seed. Every program has one result on a GPU."""
