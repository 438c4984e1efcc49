"""Files of a chosen size for each limit, in every format that can bring that thing in."""

import json
import zipfile

import xlsxwriter


def _text(path, lines):
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def _answers(experts, questions):
    return [(f"E{e}", f"Q{q}", 1, 2 + e % 7, 10) for e in range(experts) for q in range(questions)]


def answers_csv(folder, experts, questions):
    rows = (",".join(map(str, row)) for row in _answers(experts, questions))
    return _text(folder / "answers.csv", ["expert,item,5%,50%,95%", *rows])


def answers_xlsx(folder, experts, questions):
    with xlsxwriter.Workbook(folder / "answers.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([("expert", "item", "5%", "50%", "95%"), *_answers(experts, questions)]):
            sheet.write_row(at, 0, row)
    return folder / "answers.xlsx"


def excalibur(folder, experts, questions):
    rows = (
        f"{e + 1:5} {f'E{e}':>8} {q + 1:4} {f'Q{q}':>14} UNI  1.00000E+0000  2.00000E+0000  3.00000E+0000"
        for e in range(experts)
        for q in range(questions)
    )
    return _text(folder / "answers.dtt", ["* CLASS ASCII OUTPUT FILE. NQ=   3   QU=   5  50  95", *rows])


def anduryl(folder, experts, questions):
    items = {f"Q{q}": {"scale": "uni", "quantiles": [0.05, 0.5, 0.95]} for q in range(questions)}
    project = {
        "version": "1.2.1",
        "experts": {f"E{e}": {"name": f"E{e}"} for e in range(experts)},
        "items": items,
        "assessments": {f"E{e}": dict.fromkeys(items, (1, 2, 3)) for e in range(experts)},
    }
    return _text(folder / "answers.json", [json.dumps(project)])


def elicipy(folder, experts, questions):
    (folder / "elicipy" / "target").mkdir(parents=True)
    asked = (f"target,{q + 1},Q{q},How much?,m,uni,0,inf," for q in range(questions))
    columns = "QUEST_TYPE,IDX,SHORT Q,LONG Q,UNITS,SCALE,MINVAL,MAXVAL,REALIZATION"
    _text(folder / "elicipy" / "questionnaire.csv", [columns, *asked])
    levels = ",".join(f"Q{q} - {level}%ile" for q in range(questions) for level in (5, 50, 95))
    for e in range(experts):
        lines = [f"First Name,Last Name,Email address,Group(s),{levels}", f"Expert,{e},,1" + ",1,2,3" * questions]
        _text(folder / "elicipy" / "target" / f"{e}_2026_03_01_10_00_00_Output.csv", lines)
    return folder / "elicipy"


PANEL_FILES = (answers_csv, answers_xlsx, excalibur, anduryl, elicipy)

_ROOT = {
    "toml": ("", '[nodes.{0}]\nstates = ["a", "b"]\ntable = [[0.5, 0.5]]', ""),
    "bif": (
        "network n {}",
        "variable {0} {{ type discrete [ 2 ] {{ a, b }}; }}\nprobability ( {0} ) {{ table 0.5, 0.5; }}",
        "",
    ),
    "net": ("net {}", 'node {0} {{ states = ("a" "b"); }}\npotential ( {0} ) {{ data = (0.5 0.5); }}', ""),
    "dne": (
        "bnet n {",
        "node {0} {{ kind = NATURE; discrete = TRUE; states = (a, b); parents = (); probs = (0.5, 0.5); }};",
        "};",
    ),
    "xdsl": (
        '<smile id="n"><nodes>',
        '<cpt id="{0}"><state id="a"/><state id="b"/><probabilities>0.5 0.5</probabilities></cpt>',
        "</nodes></smile>",
    ),
    "xmlbif": (
        "<BIF><NETWORK>",
        "<VARIABLE><NAME>{0}</NAME><OUTCOME>a</OUTCOME><OUTCOME>b</OUTCOME></VARIABLE>"
        "<DEFINITION><FOR>{0}</FOR><TABLE>0.5 0.5</TABLE></DEFINITION>",
        "</NETWORK></BIF>",
    ),
}
NETWORK_FILES = (*_ROOT, "cmpx")


def network(folder, suffix, nodes):
    """Variables with no links."""
    path, names = folder / f"network.{suffix}", [f"v{n}" for n in range(nodes)]
    if suffix == "cmpx":
        kind = {"type": "Labelled", "states": ["a", "b"], "table": {"type": "Manual", "probabilities": [[0.5], [0.5]]}}
        found = [{"id": name, "name": name, "configuration": kind} for name in names]
        return _text(path, [json.dumps({"model": {"networks": [{"id": "n", "nodes": found, "links": []}]}})])
    head, node, tail = _ROOT[suffix]
    return _text(path, [head, *map(node.format, names), tail])


def votes(folder, nodes):
    rows = (f"1,A,v{n},v0,no" for n in range(1, nodes))
    return _text(folder / "votes.csv", ["round,expert,cause,effect,answer", *rows])


def noisy_family(folder, sizes):
    """A two-state Noisy-MAX variable `child`, whose parents have these numbers of states."""
    lines = []
    for at, size in enumerate(sizes):
        lines += [f"[nodes.p{at}]", f"states = {[f's{n}' for n in range(size)]}", f"table = {[[1 / size] * size]}"]
    lines += ["[nodes.child]", 'states = ["no", "yes"]', f"parents = {[f'p{at}' for at in range(len(sizes))]}"]
    lines += [f"noisy_max.links.p{at} = {[[1, 0]] + [[0.5, 0.5]] * (size - 1)}" for at, size in enumerate(sizes)]
    return _text(folder / "noisy.toml", [*lines, "noisy_max.leak = [0.9, 0.1]"])


def default_family(folder, sizes):
    """The same family in BIF, where one default row stands for the whole table."""
    lines = ["network n {}", "variable child { type discrete [ 2 ] { no, yes }; }"]
    for at, size in enumerate(sizes):
        lines.append(f"variable p{at} {{ type discrete [ {size} ] {{ {', '.join(f's{n}' for n in range(size))} }}; }}")
        lines.append(f"probability ( p{at} ) {{ table {', '.join([str(1 / size)] * size)}; }}")
    parents = ", ".join(f"p{at}" for at in range(len(sizes)))
    return _text(folder / "default.bif", [*lines, f"probability ( child | {parents} ) {{ default 0.25, 0.75; }}"])


def padded(path, size, filler=b" "):
    """The file, brought to `size` bytes when unpacked."""
    if not zipfile.is_zipfile(path):
        with path.open("ab") as file:
            file.write(filler * (size - file.tell()))
        return path
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("padding", filler * (size - sum(member.file_size for member in archive.infolist())))
    return path
