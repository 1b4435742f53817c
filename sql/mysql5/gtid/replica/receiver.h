// SPDX-License-Identifier: GPL-2.0-only
/* The replica's I/O thread, when its primary speaks as MySQL does. It holds each group
until its end has come, so the relay log gets whole groups only, in MariaDB's framing.
Include it after upstream's headers. */
#pragma once

#include <memory>
#include <string>

#include "mysql5/gtid/format/inbound.h"

class Master_info;

namespace outrider {
namespace gtid {

class Receiver {
 public:
  /** Upstream's queue_event(). */
  using Queue = int (*)(Master_info *, const uchar *, ulong);
  /** The first three are the results of upstream's get_master_version_and_clock(). */
  enum Greeting { kReady, kRefused, kCutOff };
  enum Outcome { kLeftAsItIs, kHeld, kRelayed, kFailed };

  Receiver(Master_info *connection, Queue queue)
      : m_connection(connection), m_queue(queue) {}
  Receiver(const Receiver &) = delete;
  Receiver &operator=(const Receiver &) = delete;
  ~Receiver() { close_cached_file(&m_held); }

  /** Call it on each new connection. A refusal is reported. */
  Greeting greet();
  /** A failure is reported. */
  Outcome take(const uchar *bytes, size_t length);

 private:
  /** Ends the I/O thread. */
  struct Stop {
    unsigned error;
    std::string reason;
  };

  bool translates(const std::string &mode, const std::string &uuid) const;
  void take_format(const Event &format);
  Outcome take_event(const Event &event);
  void hold(const Event &event, bool opens_group);
  void relay_group(const Event &last);
  void relay_held_events();
  void relay(const std::string &event);
  void relay(const uchar *bytes, size_t length);
  void pass_by(const Event &event);
  void end_torn_group();
  void mark_running();

  Master_info *const m_connection;
  const Queue m_queue;
  bool m_has_checksums = false;
  Framing m_framing;
  Runs m_runs;
  std::unique_ptr<InboundGroup> m_group;
  /** In memory, or beyond that in tmpdir. */
  IO_CACHE m_held = {};
};

/** @return the packet that asks for events by GTID, or nothing */
std::string dump_request(const Master_info &connection);

bool is_translated(const Master_info &connection);

/** How far an event that is being relayed moves the position in the primary's log.
@param stock  upstream's answer, which goes by the event's length */
ulonglong advance_for(const Master_info &connection, const uchar *event, ulonglong stock);

}  // namespace gtid
}  // namespace outrider
