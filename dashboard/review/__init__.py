"""The queue in which managers judge incidents, and what their judgements say of each rule."""
