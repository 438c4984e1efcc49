"""Reading the files that the user named, each by its kind."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import FractileError
from engine.progress import Progress, unwatched
from protocols.exchange.options import ReadOptions
from protocols.exchange.plugins import NETWORK_IMPORTS
from protocols.formats import excalibur
from protocols.formats.cells import DecimalUnclear
from protocols.formats.content import Content
from protocols.study.folder import is_study

if TYPE_CHECKING:
    from protocols.formats.sheets import Sheet

TEXT_TABLES = (".csv", ".tsv", ".txt")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
IMPORTS = (*WORKBOOKS, *TEXT_TABLES, ".dtt", ".rls", ".json", *NETWORK_IMPORTS)


@dataclass
class Batch:
    """Files that have been read, and can be tried on a study any number of times."""

    options: ReadOptions
    content: Content = field(default_factory=Content)
    sheets: list["Sheet"] = field(default_factory=list)
    networks: list[Path] = field(default_factory=list)
    unclear: dict[Path, DecimalUnclear] = field(default_factory=dict)
    """The files whose decimal mark the user must give."""
    has_short_ids: bool = False
    public_exports_of: set[str] = field(default_factory=set)


def read_files(paths: Iterable[Path], options: ReadOptions | None = None, progress: Progress = unwatched) -> Batch:
    """A file that cannot be read becomes one of the batch's problems."""
    batch = Batch(options or ReadOptions())
    files = list({path.resolve(): path for path in paths}.values())
    paired = {rls.resolve() for p in files if p.suffix.lower() == ".dtt" and (rls := excalibur.companion(p, ".rls"))}
    for done, path in enumerate(files):
        progress(done, len(files))
        if path.resolve() not in paired:
            _read(batch, path)
    return batch


def _read(batch: Batch, path: Path) -> None:
    try:
        _read_folder(batch, path) if path.is_dir() else _read_file(batch, path)
    except DecimalUnclear as question:
        batch.unclear[path] = question
        batch.content.problems.append(str(question))
    except FractileError as error:
        batch.content.problems.append(str(error))
    except OSError as error:
        batch.content.problems.append(f"{path} cannot be read: {error.strerror or error}.")


def _read_file(batch: Batch, path: Path) -> None:
    suffix, encoding = path.suffix.lower(), batch.options.encoding
    if not path.exists():
        raise FractileError(f"There is no file or folder {path}.")
    if suffix in (".dtt", ".rls"):
        batch.has_short_ids = True
        if suffix == ".dtt":
            batch.content.extend(excalibur.read(path, encoding))
        else:
            truths = excalibur.read_true_values(path, encoding)
            batch.content.extend(Content(true_values=truths.true_values, problems=truths.problems))
    elif suffix == ".json":
        from protocols.formats import anduryl

        batch.content.extend(anduryl.read(path, encoding))
    elif suffix in (*TEXT_TABLES, *WORKBOOKS):
        from protocols.formats.spreadsheet import read_spreadsheet

        mark = batch.options.decimal_by_file.get(path, batch.options.decimal)
        sheets, study = read_spreadsheet(path, batch.content, encoding, mark, as_text=suffix in TEXT_TABLES)
        batch.sheets += sheets
        batch.public_exports_of.add(study)
    elif suffix in NETWORK_IMPORTS:
        batch.networks.append(path)
    else:
        raise FractileError(f"{path.name} is not a kind of file that Fractile reads: {', '.join(IMPORTS)}.")


def _read_folder(batch: Batch, folder: Path) -> None:
    from protocols.formats import elicipy

    if is_study(folder):
        raise FractileError(f"{folder} is a study. To bring in another copy of this study, merge it.")
    if elicipy.questionnaire_in(folder):
        mark = batch.options.decimal_by_file.get(folder, batch.options.decimal)
        batch.content.extend(elicipy.read(folder, batch.options.encoding, mark))
        return
    tables = [p for p in sorted(folder.iterdir()) if p.suffix.lower() in (".csv", *WORKBOOKS) and p.name[0] not in ".~"]
    if not tables:
        raise FractileError(f"{folder} is not a study, an ELICIPY folder or a folder of spreadsheets.")
    for path in tables:
        _read(batch, path)
