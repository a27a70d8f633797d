"""The forms in which results are shown: terminal tables, a CSV file and an HTML report."""
