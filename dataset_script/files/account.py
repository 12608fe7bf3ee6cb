"""How a table was read, for reports and build summaries."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from .table import Column, Table

SHOWN = 12  # names or values in a sentence; the data has all


@dataclass(frozen=True)
class Account:
    source: str
    columns: dict[str, str]  # by role
    labels: dict[str, dict[str, str]] = field(default_factory=dict)  # by task, from value to class
    unused: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        roles = (f"{role} from {column}" for role, column in self.columns.items())
        sentences = [f"{self.source}: {', '.join(roles)}"]
        for task, mapping in self.labels.items():
            pairs = [f"{value[:30] or 'blank'} = {name}" for value, name in mapping.items()]
            sentences += [f"{task.capitalize()} labels: {_some(pairs, SHOWN)}"] if pairs else []
        sentences += [f"Not used: {_some(self.unused, 10 * SHOWN)}"] if self.unused else []
        return ". ".join([*sentences, *(note[0].upper() + note[1:] for note in self.notes)]) + "."


def account_of(
    table: Table,
    roles: Mapping[str, Sequence[Column]],
    labels: dict[str, dict[str, str]],
    notes: Sequence[str] = (),
    also_used: Collection[Column] = (),
) -> Account:
    used = {column.position for columns in (*roles.values(), also_used) for column in columns}
    unused = [str(column) for column in table.columns if column.position not in used]
    columns = {role: " + ".join(map(str, columns)) for role, columns in roles.items()}
    return Account(table.name, columns, labels, unused, [*table.notes, *notes])


def _some(items: list[str], most: int) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")
