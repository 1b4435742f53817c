// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <string>

#include "tail_scan.h"

namespace outrider {
namespace binlog {

struct Trimmed {
  bool failed;
  /** What was done or what failed. Empty if there was nothing to cut. */
  std::string message;
};

/** Durably cuts the file at found.groups_end, and keeps any bytes but the final zeros
beside it. A full disk prevents that copy; it is required only of a damaged file. */
Trimmed trim(int file, const std::string &path, const TailScan &found);

/** Where the cut bytes are kept. log.000007 gives log.torn-000007, which is outside the
sequence of logs. */
std::string name_of_copy(std::string path);

}  // namespace binlog
}  // namespace outrider
