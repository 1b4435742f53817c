"""What users run on more than one machine, here on loopback and with our option file."""

import shutil
import subprocess
import urllib.request
from pathlib import Path

import pytest
from binlogs import in_background, wait_for
from installed import InstalledServer, free_port, is_listening

from lib.listings import documented_names
from rig import replication

GALERA = Path("/usr/lib/galera/libgalera_smm.so")
LOGGING = ["--log-bin=log", "--log-slave-updates", "--binlog-format=ROW", "--sync-binlog=1"]
TABLE = "CREATE TABLE t (id INT PRIMARY KEY AUTO_INCREMENT, text TEXT)"
INSERT = "INSERT INTO t (text) VALUES (REPEAT(UUID(), 9))"


@pytest.fixture
def new_installed(build_dir, prefix, tmp_path, cleanup):
    def create(name, settings=""):
        server = InstalledServer(build_dir, prefix, tmp_path / name, settings)
        cleanup.callback(server.kill)
        server.create()
        server.listen_on_loopback()
        return server

    return create


def write(sql, rows):
    for _ in range(rows):
        sql(INSERT)


def test_a_galera_node_is_killed_and_rejoins(new_installed):
    if not GALERA.exists():
        pytest.skip("NOT TESTED: this needs galera-4, which scripts/test --full installs")
    addresses = [f"127.0.0.1:{free_port()}" for _ in range(3)]
    nodes = [
        new_installed(
            f"node{i}",
            f"wsrep_on\nwsrep_provider={GALERA}\nwsrep_node_address={address}\n"
            f"wsrep_cluster_address=gcomm://{','.join(addresses)}\nserver_id=1\n"
            f"wsrep_provider_options='gmcast.listen_addr=tcp://{address};gcache.size=8M;"
            f"ist.recv_addr=127.0.0.1:{free_port()}'\n"
            f"wsrep_sst_method=mariabackup\nwsrep_sst_receive_address=127.0.0.1:{free_port()}\n"
            "wsrep_sync_wait=1\nwsrep_sst_auth=root:\n[sst]\nsockopt=,bind=127.0.0.1\n",
        )
        for i, address in enumerate(addresses)
    ]

    def join(node, *options):
        sql = node.start([*LOGGING, *options])
        wait_for(lambda: sql("SHOW STATUS LIKE 'wsrep_local_state_comment'")[0][1] == "Synced")
        return sql

    sessions = [join(nodes[0], "--wsrep-new-cluster"), join(nodes[1]), join(nodes[2])]
    sessions[0](TABLE)
    for sql in sessions:
        write(sql, 20)
    nodes[2].kill()
    wait_for(lambda: sessions[0].status("wsrep_cluster_size") == 2)
    write(sessions[1], 20)
    sessions[2] = join(nodes[2])
    write(sessions[2], 20)

    first, *others = (sql("SELECT * FROM t") for sql in sessions)
    assert len(first) == 100 and others == [first, first]
    assert sessions[2].status("wsrep_cluster_size") == 3
    assert sessions[0].status("Binlog_in_redo_groups_carried") == 0


@pytest.mark.parametrize("is_semi_sync", [False, True], ids=["asynchronous", "semi-synchronous"])
@pytest.mark.parametrize("leader", ["outrider", "stock"])
def test_a_failover_between_outrider_and_stock(new_installed, new_stock, leader, is_semi_sync):
    ours, stock = new_installed("ours"), new_stock(new_installed("stock").datadir)
    stock.listen_on_loopback()
    old, new = (ours, stock) if leader == "outrider" else (stock, ours)
    common = [*LOGGING, "--gtid-strict-mode", "--innodb-log-file-size=16M"]
    common += [
        "--rpl-semi-sync-master-wait-point=AFTER_SYNC",
        "--rpl-semi-sync-master-timeout=99999",
    ]
    as_replica = [*common, f"--rpl-semi-sync-slave-enabled={is_semi_sync:d}"]

    def follow(replica, server, primary):
        primary(f"SET GLOBAL rpl_semi_sync_master_enabled = {is_semi_sync:d}")
        replication.attach(replica, server)
        wait_for(lambda: primary.status("Rpl_semi_sync_master_clients") == is_semi_sync)

    primary = old.start([*common, "--server-id=1"])
    successor = new.start([*as_replica, "--server-id=2"])
    follow(successor, old, primary)
    primary(TABLE)
    write(primary, 50)
    if is_semi_sync:
        # The primary dies in the middle of commits. What its clients saw must survive it.
        clients = [in_background(old, *[INSERT] * 9999) for _ in range(4)]
        wait_for(lambda: primary.status("Rpl_semi_sync_master_yes_tx") > 300)
    else:
        clients = []
        replication.catch_up(successor, primary)
    seen = primary("SELECT * FROM t")
    if old is ours:
        assert primary.status("Binlog_in_redo_groups_carried") > 0
    old.kill()
    for client in clients:
        client.join()

    successor("STOP SLAVE IO_THREAD")
    received = replication.status(successor)["Gtid_IO_Pos"]
    assert successor.value("SELECT MASTER_GTID_WAIT(%s, 60)", received) == 0
    successor("STOP SLAVE")
    assert set(seen) <= set(successor("SELECT * FROM t"))

    # This makes recovery drop what the successor may never have received.
    role = ["--init-rpl-role=SLAVE"] if is_semi_sync else []
    returned = old.start([*as_replica, "--server-id=1", *role])
    returned("SET GLOBAL gtid_slave_pos = @@gtid_binlog_pos")
    follow(returned, new, successor)
    write(successor, 50)
    replication.catch_up(returned, successor)
    assert returned("SELECT * FROM t") == successor("SELECT * FROM t")
    assert (successor.status("Rpl_semi_sync_master_yes_tx") >= 50) == is_semi_sync


def test_prometheus_exports_our_counters(new_installed, cleanup):
    program = shutil.which("prometheus-mysqld-exporter")
    if not program:
        pytest.skip("NOT TESTED: this needs the exporter, which scripts/test --full installs")
    server = new_installed("data")
    sql = server.start(LOGGING)
    sql(TABLE)
    write(sql, 5)
    port = free_port()
    address = f"127.0.0.1:{port}"
    exporter = subprocess.Popen(
        [program, f"--web.listen-address={address}"],
        env={"DATA_SOURCE_NAME": f"root@unix({server.socket})/"},
    )
    cleanup.enter_context(exporter)
    cleanup.callback(exporter.kill)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    wait_for(lambda: is_listening(port))
    page = direct.open(f"http://{address}/metrics").read().decode()
    metrics = dict(line.rsplit(" ", 1) for line in page.splitlines() if not line.startswith("#"))
    # A metric is a number, so the exporter leaves out the one value that is text.
    for name in set(documented_names()["Counters"]) - {"Outrider_upstream_release"}:
        assert f"mysql_global_status_{name.lower()}" in metrics
    assert metrics["mysql_global_status_binlog_in_redo_groups_carried"] == "5"
