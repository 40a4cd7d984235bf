import os
import signal
import socket
from pathlib import Path

import pytest

from arena.errors import UserError
from arena.runtime.serving import _claimable_address
from testbed import crowd
from testbed.fake_provider import FOREVER, answer
from testbed.servers import PATIENCE_SECONDS, eventually

pytestmark = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="It reads /proc.")


def is_alive(pid):
    status = Path(f"/proc/{pid}/status")
    try:
        return "zombie" not in status.read_text()
    except OSError:
        return False


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow(on_servers=True)
def test_however_the_server_is_stopped_nothing_is_left_running(installation, how):
    with installation.serving() as server:
        parts = server.parts()
        assert len(parts) >= 2  # and the job worker, if it has been called
        os.kill(server.process.pid, how)
        eventually(lambda: not any(map(is_alive, parts)), "every process to end")
        server.process.wait(PATIENCE_SECONDS)
    assert server.process.returncode == (-how if how == signal.SIGKILL else 0)


@pytest.mark.slow(on_servers=True)
def test_a_port_in_use_is_a_clear_message(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = installation.run("serve", "--port", taken.getsockname()[1], succeeds=False)
    assert "Choose another with --port" in result.stderr


@pytest.mark.slow(on_servers=True)
def test_refits_go_on_while_models_are_slow_and_the_doctor_sees_a_healthy_site(
    installation, provider
):
    crowd.load_sample(installation, prompts=3, models=2)
    installation.run("add-model", crowd.SLUG, "Slow", "--url", provider.url, "--model", "slow")
    provider.respond = lambda request: answer(delay=FOREVER)
    (session,) = crowd.enrol(installation, ["admin"])
    assert "FAILED  workers" in installation.run("doctor", succeeds=False).stdout
    with installation.serving() as server:
        admin, watcher = crowd.Voter(server.port, session), crowd.Watcher(server.port, session)
        admin.ask("answers/", cap="")
        eventually(lambda: provider.chats)
        admin.act()
        admin.act()
        eventually(lambda: watcher.act() or watcher.votes == 1)
        eventually(lambda: installation.start("doctor").wait() == 0, "both workers' pulses")
        assert installation.run("doctor").stdout.count("ok ") == 4
        parts = server.parts()
    assert server.process.returncode == 0  # after SIGTERM, with a job still running
    assert not any(map(is_alive, parts))


def test_other_machines_are_not_served_until_the_site_has_an_address():
    with pytest.raises(UserError, match="set ARENA_URL"):
        _claimable_address("0.0.0.0", 0)
