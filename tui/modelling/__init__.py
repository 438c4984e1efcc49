"""The screens that turn pooled answers into a modeller's inputs."""
