// SPDX-License-Identifier: GPL-2.0-only
/* A full disk is not a failed write. Upstream waits for space too, but gives up when the
session is killed, which leaves half a transaction in the log. These waits outlast KILL
and a shutdown. */
#pragma once

namespace outrider {
namespace binlog {

/** The waiting of one write, which its caller repeats. */
class SpaceWait {
 public:
  /** Rests for a moment if the error says that the disk is full.
  @return whether to try again */
  bool outlasts(int error);

 private:
  unsigned m_rests = 0;
};

/** Call before a rotation changes anything. Some file systems cannot even create the next
log while they are full. */
void wait_for_room_to_rotate(const char *log_name);

}  // namespace binlog
}  // namespace outrider
