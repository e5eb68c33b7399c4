"""The terminal summary, the files and the pages. All are drawn from one Results."""
