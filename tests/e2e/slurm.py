"""A one-node Slurm cluster on loopback, with its own configuration and munge key, from the unpacked packages."""

import contextlib
import getpass
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path


def has_loopback_name():
    """Slurm can be told only to listen on the host name's address."""
    return all(found[4][0].startswith("127.") for found in socket.getaddrinfo(socket.gethostname(), 0, socket.AF_INET))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def listening_addresses(ports):
    tables = [path for path in (Path("/proc/net/tcp"), Path("/proc/net/tcp6")) if path.exists()]
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    return [row[1].split(":")[0] for row in rows if row[3] == "0A" and int(row[1].split(":")[1], 16) in ports]


@contextlib.contextmanager
def cluster(root):
    """Yields the environment in which sbatch reaches it."""
    with tempfile.TemporaryDirectory(prefix="slurm-") as home, contextlib.ExitStack() as daemons:
        (plugins,) = root.glob("usr/lib/*/slurm-wlm")
        host, user, ports = socket.gethostname().split(".")[0], getpass.getuser(), (free_port(), free_port())
        Path(home, "slurm.conf").write_text(f"""
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={home}/munge
PluginDir={plugins}
StateSaveLocation={home}
SlurmdSpoolDir={home}
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=sim Nodes=ALL Default=YES
""")
        environment = os.environ | {
            "SLURM_CONF": f"{home}/slurm.conf",
            "LD_LIBRARY_PATH": f"{plugins}:{plugins.parent}",
            "PATH": f"{root}/usr/bin:{root}/usr/sbin:{os.environ['PATH']}",
        }

        def start(*command):
            daemon = daemons.enter_context(subprocess.Popen(command, env=environment, cwd=home))
            daemons.callback(daemon.terminate)

        def program(name):
            """A daemon knows its job by its name, to which Debian's file adds -wlm."""
            Path(home, name).symlink_to(min(root.glob(f"usr/sbin/{name}*"), key=lambda path: len(path.name)))
            return Path(home, name)

        def output(*command):
            return subprocess.run(command, env=environment, capture_output=True, text=True, check=False).stdout

        if output("sinfo", "--version").split()[1] >= "24":  # earlier ones can do without, and refuse this setting
            Path(home, "cgroup.conf").write_text("CgroupPlugin=disabled\n")
        subprocess.run(["mungekey", f"--keyfile={home}/key"], env=environment, check=True)
        files = [f"--{kind}-file={home}/{kind}" for kind in ("key", "pid", "seed", "log")]
        start("munged", "--foreground", "--force", f"--socket={home}/munge", "--origin=127.0.0.1", *files)
        wait_until(Path(home, "munge").exists, 20)
        start(program("slurmctld"), "-D")
        start(program("slurmd"), "-D", "-d", program("slurmstepd"))
        daemons.callback(wait_until, lambda: not output("squeue", "--noheader"))
        daemons.callback(output, "scancel", f"--user={user}")
        wait_until(lambda: "idle" in output("sinfo", "--noheader"), 60)
        assert [address[6:] for address in listening_addresses(ports)] == ["7F", "7F"]
        yield environment
