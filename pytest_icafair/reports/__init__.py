"""Present results: in the terminal, and as JSON, Markdown, HTML, CSV and figures."""
