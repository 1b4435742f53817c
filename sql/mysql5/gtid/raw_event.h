// SPDX-License-Identifier: GPL-2.0-only
// Include it after upstream's headers.
#pragma once

#include <string>

#include "log_event.h"

namespace outrider {
namespace gtid {

/** An event to be written, whose body is ready. */
class RawEvent final : public Log_event {
 public:
  /** For the log itself. */
  RawEvent(Log_event_type type, std::string body)
      : m_type(type), m_body(std::move(body)) {
    cache_type = EVENT_NO_CACHE;
  }
  /** For a session's transaction. */
  RawEvent(THD *session, Log_event_type type, std::string body)
      : Log_event(session, 0, true), m_type(type), m_body(std::move(body)) {}

  Log_event_type get_type_code() override { return m_type; }
  bool is_valid() const override { return true; }
  int get_data_size() override { return int(m_body.size()); }
#if MYSQL_VERSION_ID < 110000
  bool write_data_body() override { return write_data(m_body.data(), m_body.size()); }
#else
  bool write_data_body(Log_event_writer *writer) override {
    return write_data(writer, m_body.data(), m_body.size());
  }
#endif

 private:
  const Log_event_type m_type;
  const std::string m_body;
};

}  // namespace gtid
}  // namespace outrider
