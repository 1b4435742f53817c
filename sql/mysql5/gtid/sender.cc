// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "log_event.h"
#include "semisync_master.h"

#include "sender.h"

#include "binlog/log_files.h"
#include "ledger.h"
#include "mode.h"
#include "mysql5/files.h"
#include "mysql5/mode.h"
#include "store.h"

#ifdef HAVE_REPLICATION

namespace outrider {
namespace gtid {

namespace {

/** A client that is sent nothing for long gives up. */
constexpr uint64_t kLongestSilentSkip = uint64_t{16} << 20;

const char kPurged[] =
    "The replica needs GTIDs that were purged from the primary's binary logs. Compare "
    "its "
    "gtid_executed with the primary's gtid_purged";

/** The command runs on one thread from its start to its end. */
thread_local struct {
  query_id_t command;
  std::string set;
} request;

Event event_in(const String &packet, size_t offset, size_t trailer) {
  return {reinterpret_cast<const uint8_t *>(packet.ptr()) + offset,
          packet.length() - offset - trailer};
}

void replace_event(String *packet, size_t offset, const std::string &event) {
  DBUG_ASSERT(offset + event.size() == packet->length());
  memcpy(const_cast<char *>(packet->ptr()) + offset, event.data(), event.size());
}

}  // namespace

char *take_dump_request(THD *thd, const char *packet, size_t length) try {
  if (!mysql5::is_57()) {
    my_message(ER_UNKNOWN_COM_ERROR, ER_THD(thd, ER_UNKNOWN_COM_ERROR), MYF(0));
    return nullptr;
  }
  Bytes given(packet, length);
  const uint64_t flags = given.take_number(2), server_id = given.take_number(4);
  // A file and a position, which MySQL ignores too.
  given.take(given.take_number(4) + 8);
  request.set = given.take(given.take_number(4)).text();
  request.command = thd->query_id;

  std::string classic;
  append_number(BIN_LOG_HEADER_SIZE, 4, &classic);
  append_number(flags & BINLOG_DUMP_NON_BLOCK, 2, &classic);
  append_number(server_id, 4, &classic);
  // The server finds its dump threads by this.
  thd->set_command(COM_BINLOG_DUMP);
  return thd->strmake(classic.data(), classic.size());
} catch (const Damaged &) {
  my_error(ER_MALFORMED_PACKET, MYF(0));
  return nullptr;
}

const char *Sender::start(THD *thd, bool knows_mariadb, bool has_mariadbs_gtids,
                          const char **file) try {
  m_thd = thd;
  m_has_set = request.command && request.command == thd->query_id;
  const std::string set = std::move(request.set);
  request = {};
  m_speaks_mysql = is_on() && (m_has_set || !knows_mariadb);
  // A replica of MariaDB's can stop at them. mariadb-binlog does not register as one.
  m_hides_gtids = is_on() && !m_speaks_mysql && (has_mariadbs_gtids || thd->slave_info);
  if (!m_has_set) return nullptr;
  if (!is_on()) return "The replica asks for GTIDs, but the primary has gtid_mode=OFF";
  m_clients = Set::decode(Bytes(set));
  if (!ledger().known().contains(m_clients.of(ledger().own_uuid())))
    return "The replica has GTIDs with the primary's server_uuid that the primary lacks. "
           "The end of the primary's binary log may have been lost";
  if (!m_clients.contains(ledger().purged())) return kPurged;
  const char *fault = choose_file();
  *file = m_first_file.c_str();
  return fault;
} catch (const Damaged &) {
  return "The replica sent a malformed set of GTIDs";
} catch (const mysql5::Failure &failure) {
  return thd->strdup(failure.what());
}

const char *Sender::choose_file() {
  const std::vector<std::string> logs = binlog::listed_logs();
  for (auto log = logs.rbegin(); log != logs.rend(); ++log) {
    Set head;
    if (!read_head(*log, &head) || !m_clients.contains(head)) continue;
    m_first_file = my_basename(log->c_str());
    const Set later = ledger().logged() - head;
    m_begins_inside_file = !(later - m_clients).contains(later);
    return nullptr;
  }
  return kPurged;
}

void Sender::see_format(String *packet, size_t offset, const char *log) try {
  if (!m_speaks_mysql && !m_hides_gtids) return;
  const Event format = event_in(*packet, offset, 0);
  m_has_checksums = announces_checksums(format);
  m_prefix.assign(packet->ptr(), offset);
  m_format = quiet_format(format, false);
  m_position.file = my_basename(log);
  m_skipped_to = m_told = 0;
  m_framing.add(format);
  if (m_begins_inside_file) replace_event(packet, offset, quiet_format(format, true));
  m_begins_inside_file = false;
} catch (const Damaged &) {
  m_failure = "The binary log has a malformed format event";
}

Sender::Verdict Sender::see_event(String *packet, size_t offset,
                                  const IO_CACHE &reader) try {
  if (!m_speaks_mysql && !m_hides_gtids) return kSend;
  const Event event =
      event_in(*packet, offset, m_has_checksums ? binlog::kChecksumBytes : 0);
  if (m_hides_gtids)
    return event.type() == binlog::kMysqlGtid || event.type() == binlog::kMysqlHead
               ? kLeaveOut
               : kSend;
  m_position.offset = my_b_tell(&reader);
  const Verdict verdict = judge(event, m_position.offset >= reader.end_of_file);
  if (m_failure) return kFail;
  if (verdict != kSend) return verdict;
  const std::string replacement = replacement_for(event, m_has_checksums);
  if (!replacement.empty()) replace_event(packet, offset, replacement);
  return kSend;
} catch (const Damaged &) {
  m_failure = "The binary log has a malformed GTID event";
  return kFail;
}

Sender::Verdict Sender::judge(const Event &event, bool is_last) {
  const Framing::Place place = m_framing.add(event);
  if (m_has_set && follow_sets(event, place)) {
    if (place.closes) m_skipped_to = m_position.offset;
    if (place.closes && (is_last || m_skipped_to - m_told > kLongestSilentSkip))
      tell_skipped();
    return kLeaveOut;
  }
  tell_skipped();
  m_has_sent_group |= place.is_in_group;
  if (event.type() != binlog::kGtidList && event.type() != binlog::kCheckpoint)
    return kSend;
  // MySQL's parallel applier stops at any other event between two groups.
  send(rotate_event(m_position, uint32_t(global_system_variables.server_id),
                    m_has_checksums));
  send(m_format);
  return kLeaveOut;
}

bool Sender::follow_sets(const Event &event, const Framing::Place &place) {
  if (event.type() == binlog::kMysqlHead &&
      !m_clients.contains(Set::decode(body_of(event))))
    m_failure = kPurged;
  if (!place.is_in_group) return false;
  if (place.opens && event.type() != binlog::kMysqlGtid) {
    m_failure =
        "The replica asks for GTIDs, but the binary log has a transaction with none";
    return false;
  }
  if (place.opens) m_current = gtid_in(event);
  if (m_clients.contains(m_current)) return true;
  if (place.closes) m_clients += m_current;
  return false;
}

void Sender::tell_skipped() {
  if (m_skipped_to == m_told) return;
  m_told = m_skipped_to;
  send(heartbeat_event({m_position.file, m_told},
                       uint32_t(global_system_variables.server_id), m_has_checksums));
  if (net_flush(&m_thd->net)) m_failure = "Cannot write to the replica";
  // An acknowledgement covers all before it, which a group that was sent may not be yet.
  if (m_thd->semi_sync_slave && !m_has_sent_group)
    repl_semisync_master.report_reply_binlog(uint32(m_thd->variables.server_id),
                                             m_position.file.c_str(), m_told);
}

void Sender::send(const std::string &event) {
  const std::string packet = m_prefix + event;
  if (my_net_write(&m_thd->net, reinterpret_cast<const uchar *>(packet.data()),
                   packet.size()))
    m_failure = "Cannot write to the replica";
}

}  // namespace gtid
}  // namespace outrider

#endif
