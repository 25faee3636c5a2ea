"""The report on a search, as DOCX or HTML, and its hits as CSV."""

from legalretrieve.report.report import FORMATS, Report

__all__ = ["FORMATS", "Report"]
