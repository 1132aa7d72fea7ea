"""A Slurm of one node, with its own key, ports and folders, that lives for one test."""

import contextlib
import getpass
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

SETTINGS = """
ClusterName=test
SlurmctldHost=localhost({address})
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
PlugStackConfig={folder}/plugstack.conf
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
KillWait=1
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeAddr={address} CPUs=2 RealMemory=4000
PartitionName=all Nodes=node Default=YES State=UP
"""


def write_settings(folder):
    # NoInAddrAny has the daemons listen at the address of the machine's name.
    address = socket.gethostbyname(socket.gethostname())
    assert address.startswith("127."), "in /etc/hosts, give this machine a loopback address"
    with socket.create_server((address, 0)) as one, socket.create_server((address, 0)) as two:
        ports = one.getsockname()[1], two.getsockname()[1]
    settings = SETTINGS.format(folder=folder, address=address, ports=ports, user=getpass.getuser())
    (folder / "slurm.conf").write_text(settings)


class Slurm:
    def __init__(self, folder):
        self.folder = folder
        # The user's own settings could lead to a real cluster.
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("SLURM_", "SBATCH_", "SQUEUE_", "SCANCEL_", "SINFO_"))
        } | {"SLURM_CONF": str(folder / "slurm.conf")}

    def ask(self, *words):
        process = subprocess.run(
            words, env=self.environment, capture_output=True, text=True, timeout=60, check=False
        )
        return process.stdout.splitlines()

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            if time.monotonic() > deadline:
                pytest.fail("\n".join(log.read_text() for log in self.folder.glob("*.log")))
            time.sleep(0.1)

    @contextlib.contextmanager
    def daemon(self, name, *words):
        with (self.folder / f"{name}.log").open("w") as log:
            process = subprocess.Popen(
                [name, *words], env=self.environment, cwd=self.folder, stdout=log, stderr=log
            )
        try:
            yield
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


@pytest.fixture
def slurm():
    with contextlib.ExitStack() as stack:
        # Not tmp_path, which can be too long for a socket's name.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm-")))
        cluster = Slurm(folder)
        write_settings(folder)
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        # Without --force it wants a socket that every user can reach.
        options = ("--foreground", "--force", f"--socket={folder}/munge.socket", *files)
        stack.enter_context(cluster.daemon("munged", *options))
        cluster.wait_until((folder / "munge.socket").exists)
        stack.enter_context(cluster.daemon("slurmctld", "-D"))
        stack.enter_context(cluster.daemon("slurmd", "-D", "-N", "node"))
        cluster.wait_until(lambda: cluster.ask("sinfo", "-h", "-o", "%T") == ["idle"])
        yield cluster
        # Jobs would outlive the daemons.
        cluster.ask("scancel", "--partition=all")
        cluster.wait_until(lambda: not cluster.ask("squeue", "-h"))
