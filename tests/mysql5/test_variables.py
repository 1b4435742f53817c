# SPDX-License-Identifier: GPL-2.0-only
"""Every variable that both servers have keeps its value, or has a stated reason not to."""

import re

import pytest
from switching import CASES, is_10, options_in

# conda-forge's build has utf8 here, and Oracle's latin1.
AS_ORACLE_BUILDS_IT = ["--character-set-server=latin1", "--collation-server=latin1_swedish_ci"]
WORDS = {"off": "0", "on": "1", "fsync": ""}
# We refuse the first two, and with the last the tests cannot set 5.7 up.
LEFT_OUT = re.compile("gtid.(mode|consistency)|info.repository|super_read_only")
FILES = {
    "none": [],
    "5.6": [*options_in("typical-56.cnf"), "--server-id=1"],
    "5.7": [*options_in("typical-57.cnf"), "--server-id=1"],
    "packaged": options_in("packaged-57.cnf"),
}


def meaning(value):
    value = re.sub(r"\.0+$", "", value.lower().replace("utf8mb3", "utf8"))
    return sorted(WORDS.get(value, value).split(","))


@pytest.mark.parametrize("file", FILES)
def test_variables_keep_their_values(site, file):
    options = [option for option in FILES[file] if not LEFT_OUT.search(option)]
    with site.on_mysql(*AS_ORACLE_BUILDS_IT, *options) as oracle:
        expected = dict(oracle("SHOW GLOBAL VARIABLES"))
    sql = site.take_over(*options)
    actual = dict(sql("SHOW GLOBAL VARIABLES"))
    shared = expected.keys() & actual.keys()
    assert len(shared) > 350
    if not is_10(sql):
        # Later series make up a certificate, and hide a folder of their own.
        shared -= {"have_ssl", "ignore_db_dirs"}
    reasons = (CASES / "variables.tsv").read_text().splitlines()[1:]
    excused = re.compile("|".join(line.partition("\t")[0] for line in reasons))
    differing = {
        name: (expected[name], actual[name])
        for name in shared
        if meaning(expected[name]) != meaning(actual[name]) and not excused.fullmatch(name)
    }
    assert not differing, "\n".join(map(str, differing.items()))
