"""The command line: the only part of core that reads or prints."""
