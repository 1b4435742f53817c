# SPDX-License-Identifier: GPL-2.0-only
MYSQL_ADD_PLUGIN(log_slow statistics_time.cc MANDATORY RECOMPILE_FOR_EMBEDDED)
