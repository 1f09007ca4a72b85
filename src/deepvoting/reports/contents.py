"""The catalog in the terminal."""

from typing import Any

from rich.console import Group, RenderableType

from deepvoting.reports.terminal import plain, table


def contents_report(contents: dict[str, dict[str, dict[str, Any]]]) -> Group:
    parts: list[RenderableType] = []
    for kind, entries in contents.items():
        rows = table(kind, "what it is")
        for name, entry in entries.items():
            summary = plain(entry["summary"])
            for option, default in entry.get("options", {}).items():
                summary.append(f" [{option}={'...' if default == () else default}]", "dim")
            rows.add_row(plain(name), summary)
        parts += [rows, ""]
    return Group(*parts[:-1])
