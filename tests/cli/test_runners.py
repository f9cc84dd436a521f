"""Real processes, really killed. Each run must give the bytes of one unbroken process."""

import json
import re
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import pytest

from spacy_jointcoref import annotate_files
from spacy_jointcoref.batch.inputs import BATCH_DOCUMENTS

DOCUMENTS = 10 * BATCH_DOCUMENTS
COMMAND = [sys.executable, "-m", "spacy_jointcoref.cli", "annotate"]
PATIENCE = 300
RUN_DASK = "from dask.__main__ import main; main()"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "in.jsonl"
    texts = (f"Helen met Simon in room {i}. She sent him a letter." for i in range(DOCUMENTS))
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path


@pytest.fixture(scope="module")
def unbroken(corpus):
    output = corpus.with_name("out.jsonl")
    assert annotate_files(corpus, output).written == DOCUMENTS
    assert output.read_bytes().count(b"\n") == DOCUMENTS
    return output.read_bytes()


@contextmanager
def started(*command, **options):
    process = subprocess.Popen(list(map(str, command)), **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def wait_until(condition, process):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process.poll() is None, "the process ended too soon"
        assert time.monotonic() < deadline
        time.sleep(0.005)


def has_begun(output):
    log = output.with_name(f".{output.name}.partial") / "log"
    return lambda: log.exists() and log.read_bytes().count(b"\n") > 1


def test_a_killed_pool_resumes_in_one_process(run, corpus, unbroken, tmp_path):
    output = tmp_path / "out.jsonl"
    output.write_text("earlier")
    command = [*COMMAND, corpus, "-o", output, "--n-process", 2]
    with started(*command, stdout=subprocess.PIPE) as process:
        wait_until(has_begun(output), process)
        process.kill()
        # The workers share this pipe, so it closes only when none of them is left behind.
        process.communicate(timeout=PATIENCE)
    assert output.read_text() == "earlier"
    result = run("annotate", corpus, "-o", output)
    assert "going on after" in result.err
    assert output.read_bytes() == unbroken


def test_two_processes_keep_the_order(corpus, unbroken, tmp_path):
    output = tmp_path / "out.jsonl"
    subprocess.run([*COMMAND, corpus, "-o", output, "--n-process", "2"], check=True)
    assert output.read_bytes() == unbroken


def test_a_pool_that_loses_a_worker_says_how_to_go_on(corpus, tmp_path):
    psutil = pytest.importorskip("psutil")
    output = tmp_path / "out.jsonl"
    command = [*COMMAND, corpus, "-o", output, "--n-process", 2]
    with started(*command, stderr=subprocess.PIPE, text=True) as process:
        wait_until(has_begun(output), process)
        children = psutil.Process(process.pid).children()
        next(child for child in children if "--multiprocessing-fork" in child.cmdline()).kill()
        message = process.communicate(timeout=PATIENCE)[1]
    assert (process.returncode, output.exists()) == (1, False)
    assert "Run the same command again" in message
    assert "Traceback" not in message


@pytest.fixture
def cluster(tmp_path):
    """A scheduler without the plugin, and a function that starts a worker without some modules."""
    distributed = pytest.importorskip("distributed")
    contact = tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def dask(*arguments, lacking):
            code = f"import sys; sys.modules.update(dict.fromkeys({lacking!r})); " + RUN_DASK
            command = [sys.executable, "-c", code, *arguments, *local]
            return stack.enter_context(started(*command, cwd=tmp_path))

        def start_worker(name, lacking=()):
            options = ["--nthreads", 1, "--no-nanny", "--local-directory", tmp_path]
            return dask("worker", address, "--name", name, *options, lacking=lacking)

        options = ["--port", 0, "--scheduler-file", contact]
        scheduler = dask("scheduler", *options, lacking=["spacy_jointcoref"])
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"), scheduler)
        address = json.loads(contact.read_text())["address"]
        client = stack.enter_context(distributed.Client(address, set_as_default=False))
        yield address, client, start_worker


def test_dask_outlives_a_killed_worker(corpus, unbroken, tmp_path, cluster):
    def pipelines_loaded():
        return sys.modules["spacy_jointcoref.batch.loading"].cached_pipeline.cache_info().misses

    address, client, start_worker = cluster
    output = tmp_path / "out.jsonl"
    workers = [start_worker(name) for name in ("a", "b")]
    client.wait_for_workers(2, timeout=PATIENCE)
    listed = client.scheduler_info()["workers"]
    victim = next(place for place, worker in listed.items() if worker["name"] == "a")
    with started(*COMMAND, corpus, "-o", output, "--scheduler", address) as command:
        wait_until(lambda: client.processing()[victim] and has_begun(output)(), command)
        workers[0].kill()
        assert command.wait(PATIENCE) == 0
    assert list(client.run(pipelines_loaded).values()) == [1]
    assert output.read_bytes() == unbroken


@pytest.mark.parametrize("module", ["spacy_jointcoref", "spacy"])
def test_a_dask_worker_that_lacks_something_is_named(run, corpus, cluster, module):
    address, _, start_worker = cluster
    start_worker("bare", lacking=[module])
    result = run("annotate", corpus, "-o", "out.jsonl", "--scheduler", address)
    assert result.code == 1
    assert re.search(f"worker bare .*{module}", result.err)


def test_an_address_that_is_no_scheduler(run, corpus):
    pytest.importorskip("distributed")
    result = run("annotate", corpus, "-o", "out.jsonl", "--scheduler", "nonsense://")
    assert result.code == 1
    assert "dask scheduler" in result.err
