// SPDX-License-Identifier: GPL-2.0-only
// Part of my_long_options, for --help. before_options() is what reads them.
// clang-format off
{"daemonize", 0, "Run in the background, and return when the server is ready",
 nullptr, nullptr, nullptr, GET_NO_ARG, OPT_ARG, 0, 0, 0, 0, 0, nullptr},
{"initialize", 0, "Create a data directory in 5.7 mode, with an expired random password for root, and exit",
 nullptr, nullptr, nullptr, GET_NO_ARG, OPT_ARG, 0, 0, 0, 0, 0, nullptr},
{"initialize-insecure", 0, "The same as --initialize, with no password",
 nullptr, nullptr, nullptr, GET_NO_ARG, OPT_ARG, 0, 0, 0, 0, 0, nullptr},
{"mysql-compat-check", 0, "List what cannot be carried over from a MySQL 5.x data directory, change nothing, and exit",
 nullptr, nullptr, nullptr, GET_NO_ARG, OPT_ARG, 0, 0, 0, 0, 0, nullptr},
    // clang-format on
