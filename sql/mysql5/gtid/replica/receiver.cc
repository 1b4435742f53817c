// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "errmsg.h"
#include "log_event.h"
#include "rpl_mi.h"
#include "rpl_utility.h"
#include "sql_base.h"
#include <mysql.h>

#include "receiver.h"

#include "durability/length_sync.h"
#include "mysql5/gtid/ledger.h"
#include "mysql5/gtid/mode.h"
#include "mysql5/mode.h"
#include "source.h"

#ifdef HAVE_REPLICATION

namespace outrider {
namespace gtid {

namespace {

constexpr size_t kHeldInMemory = size_t{1} << 20;
constexpr ulong kFirstWithChecksums = 50601;

class Locked {
 public:
  explicit Locked(mysql_mutex_t *mutex) : m_mutex(mutex) { mysql_mutex_lock(mutex); }
  Locked(const Locked &) = delete;
  Locked &operator=(const Locked &) = delete;
  ~Locked() { mysql_mutex_unlock(m_mutex); }

 private:
  mysql_mutex_t *const m_mutex;
};

bool ask(MYSQL *primary, const std::string &statement) {
  return !mysql_real_query(primary, statement.data(), ulong(statement.size()));
}

/** A variable that the primary lacks is left as it is. */
bool read_identity(MYSQL *primary, std::string *mode, std::string *uuid) {
  if (!ask(primary,
           "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('gtid_mode', 'server_uuid')"))
    return false;
  MYSQL_RES *rows = mysql_store_result(primary);
  if (!rows) return false;
  while (MYSQL_ROW row = mysql_fetch_row(rows))
    if (mysql_num_fields(rows) == 2 && row[0] && row[1])
      *(strcasecmp(row[0], "gtid_mode") ? uuid : mode) = row[1];
  mysql_free_result(rows);
  return true;
}

bool is_lost_connection(MYSQL *primary) {
  const uint error = mysql_errno(primary);
  return error >= CR_MIN_ERROR && error <= CR_MAX_ERROR;
}

/** Positions in events have 32 bits, and a log may be longer. */
ulonglong distance_to(uint32_t end_position, ulonglong position) {
  const uint32_t distance = end_position - uint32_t(position);
  const bool is_just_behind = distance > UINT32_MAX - UINT16_MAX;
  return !end_position || is_just_behind ? 0 : distance;
}

std::string cause(const char *action) {
  return std::string("Cannot ") + action +
         " a transaction in tmpdir: " + strerror(my_errno);
}

}  // namespace

bool is_translated(const Master_info &connection) {
  return connection.source->is_translated;
}

ulonglong advance_for(const Master_info &connection, const uchar *event,
                      ulonglong stock) {
  if (!is_translated(connection) || !stock) return stock;
  const uint32_t end = uint4korr(event + LOG_POS_OFFSET);
  const uint32_t group_end = connection.source->group_end;
  // The position in a group that is ignored reaches the applier, and may then be saved.
  return group_end && end != group_end ? 0 : distance_to(end, connection.master_log_pos);
}

bool Receiver::translates(const std::string &mode, const std::string &uuid) const {
  const bool auto_position = m_connection->source->auto_position;
  if (is_on()) {
    if (mode != "ON" && (auto_position || mode != "ON_PERMISSIVE"))
      throw Stop{ER_SLAVE_FATAL_ERROR,
                 "This server has gtid_mode=ON, so its primary must have it too"};
    if (!strcasecmp(uuid.c_str(), text_of(ledger().own_uuid()).c_str()))
      throw Stop{
          ER_SLAVE_FATAL_ERROR,
          "This server and its primary have the same server_uuid. If one is a copy "
          "of the other, stop the copy and delete its auto.cnf"};
    return true;
  }
  if (auto_position)
    throw Stop{ER_SLAVE_FATAL_ERROR, "MASTER_AUTO_POSITION = 1 needs gtid_mode=ON"};
  MYSQL *primary = m_connection->mysql;
  const bool has_mariadbs_log = strcasestr(primary->server_version, "mariadb") ||
                                strcasestr(primary->server_version, "outrider");
  return settings.keeps_safe_position &&
         m_connection->using_gtid == Master_info::USE_GTID_NO &&
         mysql_get_server_version(primary) >= kFirstWithChecksums &&
         (mode == "ON" || !has_mariadbs_log);
}

Receiver::Greeting Receiver::greet() try {
  if (!mysql5::is_57()) return kReady;
  MYSQL *primary = m_connection->mysql;
  Source &source = *m_connection->source;
  m_framing = Framing();
  m_group.reset();
  m_runs.end();
  m_has_checksums = m_connection->checksum_alg_before_fd == BINLOG_CHECKSUM_ALG_CRC32;

  std::string mode, uuid, introduction = "SET @mariadb_slave_capability = 0";
  if (is_on()) introduction += ", @slave_uuid = '" + text_of(ledger().own_uuid()) + '\'';
  const bool has_answered = read_identity(primary, &mode, &uuid);
  const bool is_translated = has_answered && translates(mode, uuid);
  if (!has_answered || (is_translated && !ask(primary, introduction))) {
    if (is_lost_connection(primary) || m_connection->io_thd->killed) return kCutOff;
    throw Stop{
        mysql_errno(primary),
        std::string("The primary does not tell its gtid_mode: ") + mysql_error(primary)};
  }
  if (source.is_torn) end_torn_group();
  {
    const Locked locked(&m_connection->data_lock);
    source.uuid = uuid;
    source.is_translated = is_translated;
    if (!is_translated) source.is_between_groups = source.is_running = false;
  }
  if (is_translated && source.is_between_groups) mark_running();
  return kReady;
} catch (const Stop &stop) {
  m_connection->report(ERROR_LEVEL, int(stop.error), nullptr, "%s", stop.reason.c_str());
  return kRefused;
}

std::string dump_request(const Master_info &connection) {
  const Source &source = *connection.source;
  if (!source.auto_position) return "";
  const uint64_t kHasSet = 4;
  const std::string set = (ledger().executed() + source.retrieved).encode();
  std::string request;
  append_number(kHasSet, 2, &request);
  append_number(global_system_variables.server_id, 4, &request);
  // No file's name, and the start of a file.
  append_number(0, 4, &request);
  append_number(BIN_LOG_HEADER_SIZE, 8, &request);
  append_number(set.size(), 4, &request);
  return request + set;
}

Receiver::Outcome Receiver::take(const uchar *bytes, size_t length) try {
  if (!m_connection->source->is_translated) return kLeftAsItIs;
  try {
    const size_t trailer = m_has_checksums ? binlog::kChecksumBytes : 0;
    if (length < binlog::kHeaderBytes + trailer ||
        uint4korr(bytes + EVENT_LEN_OFFSET) != length)
      throw Damaged();
    const Event whole = {bytes, length};
    const bool is_format = whole.type() == binlog::kFormat;
    if (is_format) m_has_checksums = announces_checksums(whole);
    if (event_checksum_test(
            const_cast<uchar *>(bytes), ulong(length),
            m_has_checksums ? BINLOG_CHECKSUM_ALG_CRC32 : BINLOG_CHECKSUM_ALG_OFF))
      throw Stop{ER_NETWORK_READ_EVENT_CHECKSUM_FAILURE,
                 "An event from the primary does not match its checksum"};
    if (!is_format) return take_event({bytes, length - trailer});
    take_format(whole);
    return kRelayed;
  } catch (const Damaged &) {
    throw Stop{ER_SLAVE_RELAY_LOG_WRITE_FAILURE, "The primary sent a malformed event"};
  }
} catch (const Stop &stop) {
  m_connection->report(ERROR_LEVEL, int(stop.error), nullptr, "%s", stop.reason.c_str());
  return kFailed;
}

void Receiver::take_format(const Event &format) {
  m_framing.add(format);
  relay(widened_format(format));
  if (!format.end_position()) return;
  m_runs.end();
  if (is_on() || !m_connection->source->is_between_groups) return;
  // The committed position must leave a file that the primary may then purge.
  const uint64_t number =
      position_number(m_connection->master_log_name, m_connection->master_log_pos);
  if (!number) return;
  mark_running();
  Header place = header_of(format);
  place.time = 0;
  relay(empty_opener(place, position_domain(*m_connection), number, m_has_checksums));
  relay(commit_event(place, m_has_checksums));
}

Receiver::Outcome Receiver::take_event(const Event &event) {
  Source &source = *m_connection->source;
  const uint8_t type = event.type();
  if (!source.is_between_groups) {
    if (type != binlog::kMysqlGtid && type != binlog::kAnonymousGtid &&
        !begins_transaction(event))
      return kLeftAsItIs;
    source.is_between_groups = true;
    mark_running();
  }
  const Framing::Place place = m_framing.add(event);
  if (place.is_in_group) {
    hold(event, place.opens);
    if (!place.closes) return kHeld;
    relay_group(event);
  } else if (type == binlog::kHeartbeat) {
    relay(event.bytes, uint4korr(event.bytes + EVENT_LEN_OFFSET));
    if (!m_framing.is_open() && body_of(event).text() == m_connection->master_log_name)
      pass_by(event);
  } else if (type == binlog::kMysqlHead || header_of(event).flags & kMayBeIgnored) {
    pass_by(event);
  } else {
    return kLeftAsItIs;
  }
  return kRelayed;
}

void Receiver::hold(const Event &event, bool opens_group) {
  if (opens_group) {
    m_group.reset(new InboundGroup(event, m_has_checksums));
    // The file of a large group goes with it.
    if (my_b_inited(&m_held) && m_held.file >= 0) close_cached_file(&m_held);
    if (my_b_inited(&m_held)
            ? reinit_io_cache(&m_held, WRITE_CACHE, 0, false, true)
            : open_cached_file(&m_held, mysql_tmpdir, TEMP_PREFIX, kHeldInMemory, MYF(0)))
      throw Stop{ER_SLAVE_RELAY_LOG_WRITE_FAILURE, cause("hold")};
  }
  m_group->add(event, [this](const uint8_t *bytes, size_t length) {
    if (my_b_write(&m_held, bytes, length))
      throw Stop{ER_SLAVE_RELAY_LOG_WRITE_FAILURE, cause("hold")};
  });
}

void Receiver::relay_group(const Event &last) {
  Source &source = *m_connection->source;
  const ulonglong start = m_connection->master_log_pos;
  const uint64_t number =
      is_on() ? m_group->gtid().number
              : position_number(m_connection->master_log_name,
                                start + distance_to(last.end_position(), start));
  if (!number)
    throw Stop{ER_SLAVE_RELAY_LOG_WRITE_FAILURE,
               is_on()
                   ? "The primary sent a transaction with no GTID, but gtid_mode is ON"
                   : "The primary's position is too large for slave_safe_position"};
  const uint32_t domain = is_on() ? domain_of(m_group->gtid().uuid, *m_connection)
                                  : position_domain(*m_connection);
  try {
    source.group_end = last.end_position();
    relay(m_group->opener(domain, number, &m_runs));
    relay_held_events();
    source.group_end = 0;
  } catch (const Stop &) {
    const Locked locked(&m_connection->data_lock);
    source.group_end = 0;
    m_connection->master_log_pos = start;
    source.is_torn = true;
    throw;
  }
  counters.groups_translated++;
  const Locked locked(&m_connection->data_lock);
  if (is_on()) source.retrieved += m_group->gtid();
}

void Receiver::relay_held_events() {
  my_off_t left = my_b_tell(&m_held);
  bool failed = reinit_io_cache(&m_held, READ_CACHE, 0, false, false);
  std::vector<uchar> event(binlog::kHeaderBytes);
  while (left && !failed) {
    failed = my_b_read(&m_held, event.data(), binlog::kHeaderBytes);
    if (failed) break;
    event.resize(uint4korr(&event[EVENT_LEN_OFFSET]));
    failed = my_b_read(&m_held, event.data() + binlog::kHeaderBytes,
                       event.size() - binlog::kHeaderBytes);
    if (!failed) relay(event.data(), event.size());
    left -= event.size();
  }
  if (failed) throw Stop{ER_SLAVE_RELAY_LOG_WRITE_FAILURE, cause("read back")};
  if (m_held.file >= 0) close_cached_file(&m_held);
}

void Receiver::relay(const std::string &event) {
  // Upstream encrypts it in place.
  std::vector<uchar> copy(event.begin(), event.end());
  relay(copy.data(), copy.size());
}

void Receiver::relay(const uchar *bytes, size_t length) {
  if (m_queue(m_connection, bytes, ulong(length)))
    throw Stop{ER_SLAVE_RELAY_LOG_WRITE_FAILURE,
               "An event could not be added to the relay log. The error log says why"};
}

/** The applier learns of the new position as it does after events that are filtered out.
 */
void Receiver::pass_by(const Event &event) {
  Relay_log_info &applier = m_connection->rli;
  const Locked position(&m_connection->data_lock);
  const ulonglong distance =
      distance_to(event.end_position(), m_connection->master_log_pos);
  if (!distance) return;
  m_connection->master_log_pos += distance;
  const Locked relay_log(applier.relay_log.get_log_lock());
  strmake_buf(applier.ign_master_log_name_end, m_connection->master_log_name);
  applier.ign_master_log_pos_end = m_connection->master_log_pos;
  applier.relay_log.signal_relay_log_update();
}

/** At a format event that tells of a restart, the applier rolls back what is unfinished.
 */
void Receiver::end_torn_group() {
  MYSQL_BIN_LOG &log = m_connection->rli.relay_log;
  Format_description_log_event restart(BINLOG_VERSION);
#if MYSQL_VERSION_ID < 110000
  restart.checksum_alg = log.relay_log_checksum_alg;
  const bool failed = log.append(&restart);
#else
  restart.used_checksum_alg = log.relay_log_checksum_alg;
  const bool failed = log.append(&restart, log.relay_log_checksum_alg);
#endif
  if (failed)
    throw Stop{ER_SLAVE_RELAY_LOG_WRITE_FAILURE, "Cannot write to the relay log"};
  log.harvest_bytes_written(&m_connection->rli.log_space_total);
  m_connection->rows_event_tracker.reset();
  m_connection->source->is_torn = false;
}

/** Recovery needs this mark, and the name of the primary's logs. */
void Receiver::mark_running() {
  m_connection->source->is_running = true;
  if (flush_master_info(m_connection, true, true) ||
      my_sync(m_connection->fd, MYF(MY_SYNC_LENGTH)))
    throw Stop{ER_SLAVE_RELAY_LOG_WRITE_FAILURE,
               std::string("Cannot write master.info: ") + strerror(errno)};
}

}  // namespace gtid
}  // namespace outrider

#endif
