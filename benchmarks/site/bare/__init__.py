"""The site with one more view, which does the least that storing a vote could take."""
