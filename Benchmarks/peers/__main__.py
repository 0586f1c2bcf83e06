"""Prints the tables of docs/performance.md. Run it through scripts/benchmark."""

import sys

import crowds
import endurance
import exposure
import faults
import figures
import obstacles
import report

PARTS = {
    "exposure": exposure.table,
    "obstacles": obstacles.table,
    "figures": figures.table,
    "events": crowds.events_table,
    "crowds": crowds.clearing_table,
    "faults": faults.table,
    "endurance": endurance.table,
    "report": report.table,
}

chosen = sys.argv[1:] or list(PARTS)
if not set(chosen) <= set(PARTS):
    sys.exit(f"the parts are: {', '.join(PARTS)}")
for part in chosen:
    print()
    for index, row in enumerate(PARTS[part]()):
        print("| " + " | ".join(row) + " |", flush=True)
        if index == 0:
            print("|" + "---|" * len(row))
