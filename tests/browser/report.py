"""Reading the report, on the screen and on paper."""

import subprocess

NAMES = ".actors tbody th button"
PHONE = {"width": 360, "height": 740}


def row(page, table, name):
    return page.locator(f"{table} tbody tr", has_text=name).first.locator("td")


def sheets(page, paper="A4"):
    """The text of each printed sheet. What is cut off by the paper's edge is not in it."""
    pdf = page.pdf(format=paper)
    done = subprocess.run(
        ["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True, check=True
    )
    return done.stdout.decode().split("\f")[:-1]
