# SPDX-License-Identifier: GPL-2.0-only
"""The members of a topology. Each is a directory on which MySQL 5.7 or we can run."""

from binlogs import wait_for
from switching import Site

from rig import topology
from rig.topology import GTIDS, PRODUCTION_REPLICA

SHIPPED = ["--loose-binlog-in-redo=ON"]
OTHER = "aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee"


class Member:
    def __init__(self, site: Site, number):
        self.site = site
        self.options = [*GTIDS, *PRODUCTION_REPLICA, f"--server-id={number}"]
        self.server = self.sql = None
        (site.datadir / "auto.cnf").unlink()
        site.mysql.listen_on_loopback()
        site.ours.share_port_with(site.mysql)

    def on_mysql(self, *options):
        self.server, self.sql = self.site.mysql, self.site.start_mysql(*self.options, *options)
        return self._started()

    def on_outrider(self, *options):
        if self.server:
            self.server.stop()
        self.server = self.site.ours
        self.sql = self.site.take_over(*self.options, *SHIPPED, *options)
        return self._started()

    def _started(self):
        if not self.sql("SELECT 1 FROM mysql.user WHERE User = 'replica'"):
            topology.admit_replicas(self.sql)
        return self

    def follow(self, primary):
        topology.follow(self.sql, primary.server)
        return self

    def executed(self):
        return topology.executed(self.sql)

    def uuid(self):
        return self.sql.value("SELECT @@server_uuid")

    def status(self):
        return topology.status(self.sql)

    def require_same_as(self, primary):
        topology.require_same(self.sql, primary.sql)

    def error(self, thread):
        """Waits until that thread has stopped with one."""
        wait_for(lambda: self.status()[f"Slave_{thread}_Running"] == "No")
        state = self.status()
        return state[f"Last_{thread}_Errno"], state[f"Last_{thread}_Error"]
