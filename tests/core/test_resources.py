import os
import subprocess
import sys

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import netloupe as nl
from netloupe.core.memory import under_cgroups
from netloupe.core.threads import one_blas_thread, thread_count

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits")
KERNEL = """
from netloupe.core.kernels import kernel

@kernel
def twice(number):
    return 2 * number

print(twice(21))
"""


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, env=os.environ | environment
    )


@pytest.mark.parametrize(
    ("line", "folder", "limit", "field"),
    [
        ("0::/pod/job", "pod", "memory.max", "anon"),
        ("4:memory:/docker/abc", "memory", "memory.limit_in_bytes", "total_rss"),
    ],
)
def test_a_containers_limit_counts_wherever_it_is_set(tmp_path, line, folder, limit, field):
    (tmp_path / "pod" / "job").mkdir(parents=True)
    (tmp_path / "pod" / "job" / "memory.max").write_text("max\n")
    (tmp_path / folder).mkdir(exist_ok=True)
    (tmp_path / folder / limit).write_text("1000\n")
    (tmp_path / folder / "memory.stat").write_text(f"file 500\n{field} 300\n")
    (tmp_path / "cgroup").write_text(f"3:cpu:/\n{line}\n")
    assert list(under_cgroups(tmp_path, tmp_path / "cgroup")) == [700]


@linux_only
def test_work_past_an_rlimit_is_refused_beforehand():
    limited = "import resource; resource.setrlimit(resource.RLIMIT_AS, (3_000_000 * 1024,) * 2)"
    outcome = python("-c", f"{limited}; import netloupe; netloupe.generate_s1(15_000_000)")
    assert "TooLarge" in outcome.stderr
    assert "would fit" in outcome.stderr


@linux_only
def test_the_thread_count_follows_affinity():
    pinned = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])"
    code = f"{pinned}; from netloupe.core.threads import thread_count; print(thread_count())"
    assert python("-c", code, NETLOUPE_THREADS="").stdout == "1\n"


def test_a_bad_thread_count_is_named(monkeypatch):
    monkeypatch.setenv("NETLOUPE_THREADS", "abc")
    with pytest.raises(nl.InputError, match=r"NETLOUPE_THREADS.*'abc'"):
        thread_count()


@pytest.mark.parametrize("seed", [None, True, -1, 1.5, "3"])
def test_a_bad_seed_is_named(seed):
    with pytest.raises(nl.InputError, match="seed"):
        nl.generate_s1(50, seed=seed)
    with pytest.raises(nl.InputError, match="seed"):
        nl.Settings(seed=seed)


def test_a_kernel_compiles_again_after_its_cache_is_cut_short(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    (script := tmp_path / "script.py").write_text(KERNEL)
    assert python(script).stdout == "42\n"
    for suffix, kept in (("nbi", 0), ("nbc", 100)):
        [cached] = tmp_path.rglob(f"*.{suffix}")
        cached.write_bytes(cached.read_bytes()[:kept].rstrip(b"."))
        assert python(script).stdout == "42\n"


def test_a_kernel_runs_with_nowhere_to_cache_it(tmp_path):
    (script := tmp_path / "script.py").write_text(KERNEL)
    # A file stands where each of numba's folders would be.
    (blocked := tmp_path / "__pycache__").touch()
    places = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocked))
    assert python(script, **places).stdout == "42\n"


def test_blas_gets_its_threads_back_whichever_user_leaves_last():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    first, second = one_blas_thread(), one_blas_thread()
    with one_blas_thread():
        assert threads() == {1}
    with threadpool_limits(2, "blas"):
        before = threads()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert threads() == {1}
        assert threads() == before
