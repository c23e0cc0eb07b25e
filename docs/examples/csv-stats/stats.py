#!/usr/bin/env python3
"""A runnable skill as an executable: the request comes on stdin, and the result goes to stdout."""

import csv
import io
import json
import re
import statistics
import sys

MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
NUMBER = {
    ".": re.compile(r"[+-]?(?:(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,2})?"),
    ",": re.compile(r"[+-]?(?:(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d*)?|,\d+)(?:[eE][+-]?\d{1,2})?"),
}


class Unreadable(Exception):
    pass


def rows_of(text, delimiter, strict=False):
    """The rows that hold anything, each with its line."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=strict)
    rows, line = [], 0
    try:
        for row in reader:
            line = reader.line_num
            rows.append((line, [cell.strip() for cell in row]))
    except csv.Error as problem:
        raise Unreadable(f"Line {line + 1} has a quotation mark that is not closed properly ({problem}).")
    return [(line, cells) for line, cells in rows if any(cells)]


def read_table(text):
    """The column names, the rows below them, and the delimiter that splits the first row most."""
    text = re.sub(r'" +(?=[,;\t|\r\n]|$)', '"', text.lstrip("\ufeff"))
    tables = {delimiter: rows_of(text, delimiter) for delimiter in ",;\t|"}
    delimiter = max(tables, key=lambda d: len(tables[d][0][1]) if tables[d] else 0)
    table = rows_of(text, delimiter, strict=True)
    if len(table) < 2:
        raise Unreadable("The table needs a row of column names and at least one row of values.")
    (first, names), *rows = table
    for line, cells in rows:
        if any(cell and (index >= len(names) or not names[index]) for index, cell in enumerate(cells) if index):
            raise Unreadable(f"Line {line} has a value with no column name above it. Line {first} must name the columns.")
    if rows[-1][1][0].lower() in ("total", "totals", "sum"):
        raise Unreadable(f"Line {rows[-1][0]} is a total, which would count twice. Remove it.")
    # A repeated name gets its column's number, so that the two can be told apart.
    names = [f"{name} (column {n + 1})" if name and names.count(name) > 1 else name for n, name in enumerate(names)]
    return names, rows, delimiter


def number(cell, mark):
    cell = re.sub(r"(?<=\d)[\s'’](?=\d{3}\b)", "", cell).replace("−", "-")
    if not NUMBER[mark].fullmatch(cell):
        return None
    return float(cell.replace("," if mark == "." else ".", "").replace(",", "."))


def numbers_of(name, cells, marks):
    """A column's numbers, or None for a column of text. It never guesses between two readings."""
    readings = [[number(cell, mark) for _, cell in cells] for mark in marks]
    whole = [values for values in readings if None not in values]
    if not whole:
        best = min(readings, key=lambda values: values.count(None))
        if best.count(None) * 2 > len(best):
            return None
        line, cell = cells[best.index(None)]
        raise Unreadable(f'Line {line}: "{cell}" in column {name} is not a number. Correct it, or leave it empty.')
    for (line, cell), one, other in zip(cells, whole[0], whole[-1]):
        if one != other:
            raise Unreadable(f'Line {line}: "{cell}" could be {one:g} or {other:g}. Set "decimal" to "." or ",".')
    return whole[0]


def summarise(request):
    names, rows, delimiter = read_table(request["csv"])
    columns, skipped = [], []
    for index, name in enumerate(names):
        cells = [(line, row[index]) for line, row in rows if index < len(row) and row[index].lower() not in MISSING]
        plain = delimiter == "," and not any("," in cell for _, cell in cells)
        values = numbers_of(name, cells, request.get("decimal") or ("." if plain else ".,"))
        if values and name:
            columns.append({
                "name": name,
                "count": len(values),
                "mean": statistics.fmean(values),
                "median": statistics.median(values),
                "min": min(values),
                "max": max(values),
                "stdev": statistics.stdev(values) if len(values) > 1 else None,
            })
        elif name:
            skipped.append(name)
    if not columns:
        raise Unreadable(f"No column holds plain numbers. The columns are: {', '.join(names)}.")
    return {"columns": columns, "skipped": skipped}


try:
    result = {"success": True, "data": summarise(json.load(sys.stdin.buffer)["input"])}
except Unreadable as problem:
    result = {"success": False, "error": str(problem)}
json.dump(result, sys.stdout)
