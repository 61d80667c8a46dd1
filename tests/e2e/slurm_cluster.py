"""A one-node Slurm on loopback, with its own munge, config and state in a temporary folder."""

import getpass
import ipaddress
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

CONFIG = """
ClusterName=psdlab-test
SlurmctldHost={host}({address})
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
PlugStackConfig={folder}/plugstack.conf
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
KillWait=2
MaxArraySize=21
NodeName={host} NodeAddr={address} CPUs=4 RealMemory=2000
PartitionName=usual Nodes=ALL Default=YES
PartitionName=held Nodes=ALL State=DOWN
"""


def wait_until(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)


def free_ports(address, count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server((address, 0))).getsockname()[1]
                for _ in range(count)]


def without_slurm_settings(env):
    return {name: value for name, value in env.items()
            if not name.startswith(("SLURM", "SBATCH", "SQUEUE", "SCANCEL", "SINFO"))}


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.config = str(folder / "slurm.conf")
        self.env = dict(without_slurm_settings(os.environ), SLURM_CONF=self.config,
                        PATH=os.environ["PATH"] + ":/usr/sbin")

    def call(self, *command):
        return subprocess.run(command, env=self.env, check=True, text=True, timeout=60,
                              stdout=subprocess.PIPE).stdout

    def drain(self):
        wait_until(lambda: not self.call("squeue", "--all", "--noheader"), "the queue to empty")

    def cancel_all(self):
        self.call("scancel", "--user", getpass.getuser())
        self.drain()

    def set_held(self, held):
        state = "DOWN" if held else "UP"
        self.call("scontrol", "update", "PartitionName=held", f"State={state}")

    @contextmanager
    def daemon(self, *command):
        log = self.folder / f"{command[0]}.out"
        with open(log, "w") as output:
            process = subprocess.Popen(command, env=self.env, stdout=output, stderr=output)
        try:
            yield
        except Exception:
            print(log.read_text())
            raise
        finally:
            process.terminate()
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


@contextmanager
def running_cluster():
    # The daemons listen on the address of the machine's own name.
    address = socket.gethostbyname(socket.gethostname())
    assert ipaddress.ip_address(address).is_loopback, (
        f"this machine's name is {address}; Slurm is started only if it is a loopback address")
    with ExitStack() as stack:
        folder = Path(tempfile.mkdtemp(prefix="psdlab-slurm-"))
        stack.callback(shutil.rmtree, folder)
        folder.chmod(0o711)  # munged insists that its socket can be reached
        cluster = Cluster(folder)
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        Path(cluster.config).write_text(CONFIG.format(
            host=socket.gethostname().split(".")[0], address=address, folder=folder,
            ports=free_ports(address, 2), user=getpass.getuser()))
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed", "log")]
        stack.enter_context(
            cluster.daemon("munged", "--foreground", f"--socket={folder}/munge.socket", *files))
        wait_until((folder / "munge.socket").exists, "munged", 20)
        stack.enter_context(cluster.daemon("slurmctld", "-D"))
        stack.enter_context(cluster.daemon("slurmd", "-D"))
        wait_until(lambda: "idle\n" in cluster.call("sinfo", "-h", "-o", "%T"), "the node", 60)
        stack.callback(cluster.cancel_all)
        yield cluster
