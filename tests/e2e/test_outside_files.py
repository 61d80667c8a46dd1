"""Which edits rerun an outside method."""

import hashlib
import os
import shutil
import sys
import time
from contextlib import contextmanager

import pytest

CONFIG = "[experiment]\nkind = metric\n[data]\nsource = iris\n[method mine]\ncommand = {}\n"
PYTHON = f"{sys.executable} mine.py"
# Each command reports the number that it was led to as its time.
HEAD = "import importlib, json, os, shutil, sys\njob = sys.argv[-1]\n" \
       "params = json.load(open(job + '/task.json'))['params']\n"
TAIL = "\nshutil.copy(job + '/start.csv', job + '/factor.csv')\n" \
       "open(job + '/seconds.txt', 'w').write(str(N))\n"
SHELL = '\ncp "$1/start.csv" "$1/factor.csv"; echo "$N" >"$1/seconds.txt"\n'


def python(body, name="mine.py"):
    return {name: HEAD + body + TAIL}


# name: (the command and more keys, its files, the file to edit, that file's text)
NAMED = {
    "module": (PYTHON, python("from helper import N"), "helper.py", "N = {}"),
    "package": (PYTHON, {**python("from pkg.a import N"), "pkg/a.py": "from .deep import (\nb)\n"
                         "N = b.N"}, "pkg/deep/b.py", "N = {}"),
    "sys.path": (PYTHON, python("sys.path.insert(0, os.path.join('..', 'lib'))\n"
                                "import far\nN = far.N"), "../lib/far.py", "N = {}"),
    "PYTHONPATH": (PYTHON, python("from listed import N"), "../modules/listed.py", "N = {}"),
    "-m": (f"{sys.executable} -m tool", {}, "tool/__main__.py", "N = {}\nimport shutil, sys\n"
           "job = sys.argv[-1]" + TAIL),
    "option": (PYTHON + " --cfg=my.cfg", python("N = open(sys.argv[1][6:]).read()"),
               "my.cfg", "{}"),
    "parameter": (PYTHON + "\nweights = w/a b", python("N = open(params['weights']).read()"),
                  "w/a b", "{}"),
    "sourced": ("sh mine.sh", {"mine.sh": '. "$(dirname "$0")/lib/vars.sh"' + SHELL},
                "lib/vars.sh", "N={}"),
    "wrapped": ("sh mine.sh", {"mine.sh": f'{sys.executable} src/a.py "$1"',
                               **python("from pkg.b import N", "src/a.py"),
                               "src/pkg/b.py": "from top import N"}, "src/top.py", "N = {}"),
    "opened": (PYTHON, python("N = open('number.txt').read()"), "number.txt", "{}"),
}
COMPUTED = {
    "name": (PYTHON, python("N = open('num' + 'ber.txt').read()"), "number.txt", "{}"),
    "import": (PYTHON + "\nmodel = deep", python("N = importlib.import_module(params['model']).N"),
               "deep.py", "N = {}"),
    "elsewhere": (PYTHON, python("os.chdir('..')\nN = open('num' + 'ber').read()"),
                  "../number", "{}"),
    "grandchild": ("sh mine.sh", {"mine.sh": "a=num; N=$(sh -c \"cat ${a}ber\")" + SHELL},
                   "number", "{}"),
    "packages": (PYTHON, python("import importlib.metadata\nimportlib.metadata.entry_points()\n"
                                "N = open('num' + 'ber').read()"), "number", "{}"),
    "own lib": (PYTHON, python("N = open('li' + 'b/python3/n').read()"), "lib/python3/n", "{}"),
    "rewritten": (PYTHON, python("N = open('n.txt').read()\nopen('n.txt', 'w').write(N)"),
                  "n.txt", "{}"),
}


def set_up(lab, command, files, folder="study"):
    lab.env["PYTHONPATH"] = str(lab.folder / folder / "../modules")
    (lab.folder / folder / "../modules").resolve().mkdir(parents=True, exist_ok=True)
    lab.env.pop("PYTHONDONTWRITEBYTECODE", None)
    lab.write(f"{folder}/config.ini", CONFIG.format(command))
    for name, text in files.items():
        lab.write(f"{folder}/{name}", text)


def run(lab, *arguments, folder="study"):
    """How many trials were run."""
    said = lab.call("run", f"{folder}/config.ini", "--set", "experiment.repeats=1", "-j", 1,
                    *arguments).stderr
    return int(said.split(" to run")[0].split()[-1])


def trial(lab, **options):
    return lab.one("SELECT trial FROM planned", **options)


@pytest.mark.parametrize("case", [*NAMED, *COMPUTED])
def test_an_edit_to_a_file_in_use_reruns_it_and_no_other_edit_does(lab, case):
    command, files, edited, text = {**NAMED, **COMPUTED}[case]
    set_up(lab, command, {**files, edited: text.format(3), "notes.md": "", "other.py": ""})
    assert run(lab) == 1 and lab.means("seconds") == {"mine": 3}
    first = trial(lab)
    for name in "notes.md", "other.py", "new.txt", "new.py":
        lab.write(f"study/{name}", "# more")
    lab.write("study/config.ini", CONFIG.format(command) + "; a remark\n")
    assert run(lab) == 0
    lab.write(f"study/{edited}", text.format(4))
    assert run(lab) == 1 and lab.means("seconds") == {"mine": 4}
    assert run(lab) == 0
    assert lab.one("SELECT value FROM measurements WHERE (trial, metric) = (?, 'seconds')",
                   first) == 3
    assert "Identical" in (said := lab.call("rerun", trial(lab)).stdout) and "changed" not in said
    lab.write(f"study/{edited}", text.format(3))
    assert run(lab) == 0 and trial(lab) == first


@pytest.mark.parametrize("case", NAMED)
def test_a_named_file_gives_the_same_identity_in_any_place_and_database(lab, case):
    command, files, edited, text = NAMED[case]
    ids = []
    for folder, number, db in ("a/study", 3, "a.db"), ("a/study", 4, "a.db"), ("b/c/d", 4, "b.db"):
        set_up(lab, command, {**files, edited: text.format(number)}, folder)
        run(lab, "--db", db, folder=folder)
        ids.append(trial(lab, db=db))
    assert ids[0] != ids[1] == ids[2]


def test_a_file_that_appears_or_joins_a_listed_folder_reruns_it(lab):
    set_up(lab, PYTHON, {**python("N = os.path.exists('fl' + 'ag') + len(os.listdir('parts'))"),
                         "parts/a": ""})
    assert (run(lab), run(lab)) == (1, 0)
    for number, name in enumerate(("flag", "parts/b"), 2):
        lab.write(f"study/{name}", "")
        assert run(lab) == 1 and lab.means("seconds") == {"mine": number}


def test_what_it_writes_or_only_mentions_does_not_rerun_it(lab):
    set_up(lab, PYTHON + " --log=a.log --to=b.txt\nwhere = c.txt", {"other.py": "", **python("""
'''Unlike other.py, this does nothing.'''
N = 1  # see other.py
for name in 'a.log', 'b.txt', params['where']:
    open(name, 'a').write('again')
open('d.log', 'w').write(job)
count = int(open('count').read()) if os.path.exists('count') else 0
open('count', 'w').write(str(count + 1))
""")})
    assert run(lab, "--db", "study/results.db") == 1
    lab.write("study/other.py", "# edited")
    assert [run(lab, "--db", "study/results.db") for _ in range(2)] == [0, 0]
    assert run(lab, "--db", "new.db") == 1


def test_a_parameter_s_file_reruns_only_its_own_setting(lab):
    set_up(lab, PYTHON + "\nweights = a, b",
           {**NAMED["parameter"][1], "a": "1", "b": "2", "c": "3"})
    assert run(lab) == 2
    lab.write("study/b", "5")
    assert run(lab, "--set", "mine.weights=a,b,c") == 2
    assert lab.means("seconds", "weights") == {("mine", "a"): 1, ("mine", "b"): 5, ("mine", "c"): 3}


def test_copies_of_a_script_that_read_different_files_share_no_trial(lab):
    command, files, edited, _ = COMPUTED["name"]
    for number, name in enumerate("ab"):
        set_up(lab, command, {**files, edited: str(number)}, name)
        (lab.folder / name / "config.ini").rename(lab.folder / name / f"{name}.ini")
    lab.call("run", "a", "b", "--set", "experiment.repeats=1")
    assert lab.rows("SELECT experiment, mean FROM summary WHERE metric = 'seconds' ORDER BY 1") == [
        ("a", 0), ("b", 1)]


def test_what_shards_saw_is_merged_with_them(lab):
    command, files, edited, _ = COMPUTED["name"]
    set_up(lab, command, {**files, edited: "3"})
    common = ("run", "study", "--set", "experiment.repeats=2")
    for number in 3, 4:
        lab.write(f"study/{edited}", str(number))
        assert "2 to run" in lab.call(*common, "--dry-run").stdout
        for shard in "1/2", "2/2":
            lab.call(*common, "--shard", shard)
        lab.call("merge", *lab.folder.glob("results/shards/*.db"))
        assert lab.means("seconds") == {"mine": number}
        assert "0 to run" in lab.call(*common, "--dry-run").stdout


def test_shards_that_read_different_content_are_in_conflict(lab):
    command, files, edited, _ = COMPUTED["name"]
    for number in 1, 2:
        set_up(lab, command, {**files, edited: str(number)})
        lab.call("run", "study", "--set", "experiment.repeats=2", "--shard", f"{number}/2")
    done = lab.call("merge", *lab.folder.glob("results/shards/*.db"), status=1)
    assert "read number.txt with different content" in done.stdout + done.stderr
    assert lab.rows("SELECT n, mean FROM summary WHERE metric = 'seconds'") == [(1, 1)]


def test_a_merged_run_never_shows_results_from_other_files(lab):
    command, files, edited, _ = COMPUTED["name"]
    for number, name in enumerate("ab", 1):
        set_up(lab, command + "\n[method pca]\nrank = " + str(number),
               {**files, edited: str(number)}, name)
        run(lab, "--db", f"{name}.db", "--set", f"experiment.name={name}", folder=name)
    for _ in range(2):
        assert "are not merged" in lab.call("merge", "a.db", "b.db", status=1).stderr
        assert times_by_run(lab) == [(1, 1)]
    assert run(lab, folder="b") == 1 and lab.means("seconds")["mine"] == 2


def times_by_run(lab):
    return lab.rows("SELECT DISTINCT run, value FROM all_results"
                    " WHERE (method, metric) = ('mine', 'seconds') ORDER BY 1, 2")


# The call number STOP waits for the test, after it has read its file.
PAUSING = """
N = open('num' + 'ber').read()
signs = os.environ['SIGNS']
with open(signs + '/calls', 'ab', buffering=0) as calls:
    calls.write(b'.')
    if calls.tell() == int(os.environ['STOP']):
        open(signs + '/paused', 'w').close()
        while os.path.exists(signs + '/paused'):
            importlib.import_module('time').sleep(0.01)
"""


@contextmanager
def paused(lab, call, folder="study", repeats=2, status=0):
    """Gives a list, which then gets the run's messages."""
    signs = lab.folder / "site-packages"  # so that its files are not the method's
    signs.mkdir()
    lab.env.update(SIGNS=str(signs), STOP=str(call))
    process = lab.start("run", folder, "--set", f"experiment.repeats={repeats}", "-j", 1)
    said = []
    try:
        while not (signs / "paused").exists():
            assert process.poll() is None
            time.sleep(0.01)
        yield said
    finally:
        (signs / "paused").unlink(missing_ok=True)
        said.append(process.communicate(timeout=600)[1])
    assert process.returncode == status, said


def test_runs_at_the_same_time_in_two_folders_keep_their_own_results(lab):
    for number, name in enumerate("ab", 1):
        set_up(lab, PYTHON, {**python(PAUSING), "number": str(number)}, name)
    with paused(lab, 1, "a"):
        assert run(lab, folder="b") == 1
    assert times_by_run(lab) == [(1, 1), (2, 2)]
    assert (run(lab, folder="a"), run(lab, folder="b")) == (0, 0)
    assert times_by_run(lab)[2:] == [(3, 1), (4, 2)]


def test_a_run_s_pending_trials_are_not_filled_from_another_folder(lab):
    command, files, edited, _ = COMPUTED["name"]
    for number, name in enumerate("ab", 1):
        set_up(lab, command + "\n[method pca]", {**files, edited: str(number)}, name)
    run(lab, "--only", "method=pca", folder="a")
    run(lab, folder="b")
    assert times_by_run(lab) == [(2, 2)]
    (lab.folder / "a").rename(lab.folder / "moved")
    assert run(lab, folder="b") == 0


@pytest.mark.parametrize("call, kept", [(1, 4), (2, 4), (3, 3), (4, 3)])
def test_an_edit_during_the_run_fails_the_trials_that_it_would_mix(lab, call, kept):
    set_up(lab, PYTHON, {**python(PAUSING), "number": "3"})
    with paused(lab, call, status=1) as said:
        lab.write("study/number", "4")
    assert "number changed during the run" in said[0]
    assert lab.rows("SELECT n, failed, mean FROM summary WHERE metric = 'seconds'") == [
        (1, 1, kept)]
    run(lab, "--set", "experiment.repeats=2")
    assert lab.rows("SELECT n, mean FROM summary WHERE metric = 'seconds'") == [(2, 4)]


def test_a_run_that_is_going_cannot_be_deleted_and_says_when_it_is_overtaken(lab):
    set_up(lab, PYTHON, {**python(PAUSING), "number": "3"})
    with paused(lab, 1) as said:
        assert "run 1 is still going" in lab.call("runs", "--delete", 1, status=1).stderr
        run(lab, "--tag", "short")
        lab.call("report")
        assert "run 2 (short)" in (lab.folder / "results/index.html").read_text()
    assert "are of run 1, but the views show run 2" in said[0] and "the place of" not in said[0]
    assert "· run 1</p>" in (lab.folder / "results/index.html").read_text()
    assert "Deleted run 1" in lab.call("runs", "--delete", 1).stderr


CACHED = """
cache, source = 'ca' + 'che', 'num' + 'ber'
if not os.path.exists(cache) or os.path.getmtime(cache) < os.path.getmtime(source):
    shutil.copy(source, cache)
N = open(cache).read()
"""
LATEST = "N = open(max({})).read()"
# name: (the script, the file that then gets the number 4)
EXAMINED = {
    "cache": (CACHED, "number"),
    "glob": ("import glob\n" + LATEST.format("glob.glob('num*')"), "number2"),
    "pathlib": ("import pathlib\n" + LATEST.format("pathlib.Path().glob('num*')"), "number2"),
    "glob and log": ("open('log', 'a').write('.')\n"
                     + LATEST.format("n for n in os.listdir() if n.startswith('num')"), "number2"),
    "glob above": ("import glob\n" + LATEST.format("glob.glob('../z*') + ['../study/number']"),
                   "../z"),
    "optional": ("p = '../ex' + 'tra'\nN = open(p).read() if os.path.exists(p) else 3", "../extra"),
}


@pytest.mark.parametrize("case", EXAMINED)
def test_what_it_examines_or_lists_reruns_it_and_psdlab_s_outputs_do_not(lab, case):
    script, edited = EXAMINED[case]
    set_up(lab, PYTHON + "\n[figure f]\nx = dataset",
           {**python(script), "number": "3", "cache": "3"})
    os.utime(lab.folder / "study/number", (1, 1))
    os.utime(lab.folder / "study/cache", (2, 2))
    db = "study/r.db"
    for number in 3, 4:
        assert run(lab, "--db", db) == 1 and lab.means("seconds", db=db) == {"mine": number}
        lab.call("report", "--db", db)
        assert run(lab, "--db", db) == 0
        lab.write(f"study/{edited}", "4")
    assert "Scripts: the same" not in lab.call("diff", 1, 3, "--db", db).stdout


def test_an_edit_to_what_make_builds_from_reruns_it(lab):
    set_up(lab, "sh mine.sh", {"mine.sh": "make -s; a=bui; N=$(cat ${a}lt)" + SHELL, "number": "3",
                               "Makefile": "built: number\n\tcp number built\n", "built": "3"})
    os.utime(lab.folder / "study/number", (1, 1))
    os.utime(lab.folder / "study/built", (2, 2))
    for number in 3, 4:
        assert (run(lab), run(lab)) == (1, 0) and lab.means("seconds") == {"mine": number}
        lab.write("study/number", "4")


@pytest.mark.parametrize("script", ["N = open(os.path.realpath('now') + '/n').read()",
                                    "N = open(os.readlink('now') + '/n').read()",
                                    "os.chdir('now')\nN = open('n').read()"])
def test_a_link_to_another_folder_reruns_it(lab, script):
    set_up(lab, PYTHON, {**python(script.replace("'now'", "'no' + 'w'")), "3/n": "3", "4/n": "4"})
    link = lab.folder / "study/now"
    for number in 3, 4:
        link.symlink_to(str(number))
        assert (run(lab), run(lab)) == (1, 0) and lab.means("seconds") == {"mine": number}
        link.unlink()


def test_folders_and_files_that_it_makes_are_not_taken_for_edits(lab):
    set_up(lab, PYTHON, python("""
import tempfile
N = 1
os.makedirs('logs/deep', exist_ok=True)
if not os.path.exists('ready/n'):
    draft = tempfile.mkdtemp(dir='.')
    open(draft + '/n', 'w').write('1')
    os.rename(draft, 'ready')
open('ready/n').read()
os.close(tempfile.mkstemp(dir='logs')[0])
os.listdir('logs')
"""))
    assert [run(lab, "--set", "experiment.repeats=2") for _ in range(2)] == [2, 0]


def test_a_forced_run_leaves_earlier_runs_their_numbers(lab):
    set_up(lab, PYTHON, python("N = int(os.environ['NUMBER'])"))
    for number, options in ("3", ()), ("4", ("--force",)):
        lab.env["NUMBER"] = number
        assert run(lab, *options) == 1
    assert run(lab) == 0 and times_by_run(lab) == [(1, 3), (2, 4), (3, 4)]
    assert "0 share" in lab.call("diff", 1, 2).stdout
    assert "changed" not in lab.call("rerun", trial(lab)).stdout
    lab.env["NUMBER"] = "crash"
    lab.call("run", "study", "--set", "experiment.repeats=1", "--force", status=1)
    assert times_by_run(lab)[:3] == [(1, 3), (2, 4), (3, 4)]
    lab.call("runs", "--delete", 4)
    assert run(lab) == 0 and lab.means("seconds") == {"mine": 4}


def test_forced_shards_merge_as_new_trials(lab):
    set_up(lab, PYTHON, python("N = int(os.environ['NUMBER'])"))
    for number, options in (3, ()), (4, ("--force",)):
        lab.env["NUMBER"] = str(number)
        for shard in "1/2", "2/2":
            run(lab, "--set", "experiment.repeats=2", "--shard", shard, *options)
        lab.call("merge", *lab.folder.glob("results/shards/*.db"))
    assert [value for _, value in times_by_run(lab)] == [3, 4] and run(lab) == 0


def test_a_failure_never_replaces_a_result(lab):
    set_up(lab, PYTHON, {**python(PAUSING + "        sys.exit(1)"), "number": "3"})
    with paused(lab, 1, repeats=1, status=1):
        run(lab)
    assert times_by_run(lab) == [(1, 3), (2, 3)]


def test_an_output_that_a_parameter_names_does_not_set_shards_apart(lab):
    set_up(lab, PYTHON + "\ncalls = calls.txt",
           python("N = 1\nopen(params['calls'], 'a').write('again')"))
    for shard in "1/2", "2/2":
        lab.call("run", "study", "--set", "experiment.repeats=2", "--shard", shard)
    lab.call("merge", *lab.folder.glob("results/shards/*.db"))
    assert lab.rows("SELECT status FROM planned") == [("ok",), ("ok",)]


def test_the_run_keeps_each_file_s_digest_and_text(lab):
    files = {**python("import helper\nN = sum(len(open(name + end, 'rb').read()) for name in "
                      "('a', 'binary', 'large', '.secret') for end in ['.x'])"),
             "../modules/helper.py": "é = 1", "a.x": "a", "binary.x": "\0", ".secret.x": "word",
             "large.x": "x" * 2_000_000}
    set_up(lab, PYTHON, files)
    for number in 1, 2:
        run(lab)
        assert set(lab.rows("SELECT name, key, value FROM section_keys"
                            " WHERE type = 'script' AND run = ?", number)) == {
            *((name, "digest", hashlib.sha256(text.encode()).hexdigest())
              for name, text in files.items()),
            *((name, "text", files[name]) for name in ("mine.py", "../modules/helper.py", "a.x"))}


def test_a_large_folder_is_not_read(lab):
    set_up(lab, PYTHON, python("N = os.path.exists('hu' + 'ge.bin') + 0"))
    with open(lab.folder / "study/huge.bin", "wb") as file:
        file.truncate(1 << 40)
    os.mkfifo(lab.folder / "study/pipe.py")
    assert run(lab) == 1
    assert run(lab) == 0


def test_a_command_that_cannot_be_traced_still_runs_and_is_never_stale(lab):
    set_up(lab, PYTHON, {"n": "", **python("import ctypes\nN = 2\nif not os.fork():\n"
                                           "    os._exit(-ctypes.CDLL(None).ptrace(0, 0, 0, 0))\n"
                                           "assert os.wait()[1] == 0")})
    assert (run(lab), run(lab)) == (1, 1) and lab.means("seconds") == {"mine": 2}
    assert "could not be traced" in lab.call("run", "study", "--dry-run").stderr
    assert [run(lab, "--set", "mine.depends=n") for _ in range(2)] == [1, 0]


@pytest.mark.skipif(not shutil.which("perl"), reason="needs Perl")
def test_another_language_s_modules_count(lab):
    set_up(lab, "perl mine.pl", {"mine.pl": """
        use lib "."; use File::Copy; use My::Number;
        copy("$ARGV[0]/start.csv", "$ARGV[0]/factor.csv");
        open(my $out, ">", "$ARGV[0]/seconds.txt"); print $out $N;"""})
    for number in 3, 4:
        lab.write("study/My/Number.pm", f"$N = {number};")
        assert (run(lab), run(lab)) == (1, 0) and lab.means("seconds") == {"mine": number}
