"""The context server: an agent fetches a repository's files, signatures and past errors when it needs them."""
