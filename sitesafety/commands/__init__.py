"""The subcommands. Their heavy imports are lazy, so that each pays only for its own."""
