// SPDX-License-Identifier: GPL-2.0-only
#include "inbound.h"

#include <strings.h>

#include <algorithm>
#include <atomic>

#include "binlog/reader/event_groups.h"
#include "xid.h"

namespace outrider {
namespace gtid {

namespace {

constexpr size_t kOpenerBytes = 19;
constexpr uint16_t kUsesTemporaryTable = 4;

bool starts_with(const std::string &text, const char *start) {
  return !strncasecmp(text.c_str(), start, strlen(start));
}

std::string opener_body(uint32_t domain, uint64_t number, uint8_t flags,
                        uint64_t commit_id, const std::string &xid) {
  std::string body;
  append_number(number, 8, &body);
  append_number(domain, 4, &body);
  body += char(flags | binlog::kAllowsParallel | (commit_id ? binlog::kHasCommitId : 0));
  if (commit_id) append_number(commit_id, 8, &body);
  body += xid;
  body.resize(std::max(body.size(), kOpenerBytes));
  return body;
}

void pass(const std::string &event, const InboundGroup::Keep &keep) {
  keep(reinterpret_cast<const uint8_t *>(event.data()), event.size());
}

}  // namespace

const char kIncidentStatement[] = "SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1590";

uint64_t Runs::add(const Clock &clock) {
  // A relay log may hold the groups of many connections, so no id is used twice.
  static std::atomic<uint64_t> last_id;
  if (clock.sequence_number <= 0) {
    end();
    return 0;
  }
  if (!m_first || clock.last_committed >= m_first || clock.sequence_number <= m_first) {
    m_first = clock.sequence_number;
    m_id = ++last_id;
  }
  return m_id;
}

InboundGroup::InboundGroup(const Event &first, bool has_checksums)
    : m_checksum_bytes(has_checksums ? binlog::kChecksumBytes : 0),
      m_header(header_of(first)) {
  m_header.type = binlog::kGtid;
  m_header.flags = kNeedsNoDatabase;
  // For now, where the group begins.
  m_header.end_position -= uint32_t(first.length + m_checksum_bytes);
}

bool InboundGroup::add_statement(const Event &event) {
  const size_t kLongestXaStatement = 320;
  const std::string text = event.query_start(kLongestXaStatement);
  if (!m_is_transaction) {
    m_is_transaction = begins_transaction(event);
    for (const char *verb : {"XA START ", "XA COMMIT ", "XA ROLLBACK "})
      if (starts_with(text, verb)) m_xid = parse_xid(text.substr(strlen(verb)));
    m_defines = !m_is_transaction && m_xid.empty();
    return !m_is_transaction;
  }
  if (!m_xid.empty() && starts_with(text, "XA END ")) {
    m_xa_end.assign(event.bytes, event.bytes + event.length + m_checksum_bytes);
    return false;
  }
  if (starts_with(text, "SAVEPOINT ")) return true;
  m_has_statements = true;
  m_defines |= header_of(event).flags & kUsesTemporaryTable ||
               starts_with(text, "CREATE") || starts_with(text, "DROP");
  return true;
}

void InboundGroup::add_incident(const Event &event, const Keep &keep) {
  Header header = header_of(event);
  header.type = binlog::kQuery;
  header.flags = kNeedsNoDatabase;
  const std::string body = std::string(kEmptyQueryBytes, '\0') + kIncidentStatement;
  pass(make_event(header, body, m_checksum_bytes), keep);
  if (m_is_transaction) pass(commit_event(header, m_checksum_bytes), keep);
  m_defines = true;
  m_xid.clear();
}

void InboundGroup::add(const Event &event, const Keep &keep) {
  const uint8_t type = event.type();
  if (type == binlog::kMysqlGtid || type == binlog::kAnonymousGtid) {
    if (type == binlog::kMysqlGtid) m_gtid = gtid_in(event);
    m_clock = clock_in(event);
    return;
  }
  // The applier would take one of these for the statement of a group that has only one.
  if (header_of(event).flags & kMayBeIgnored) return;
  if (type == binlog::kGtid) throw Damaged();
  m_last_type = type;
  if (type == binlog::kIncident) return add_incident(event, keep);
  if (type == binlog::kQuery && !add_statement(event)) return;
  if (type == binlog::kExecuteLoad) m_has_statements = true;
  if (type == binlog::kXaPrepare) {
    if (m_xid.empty() || m_xa_end.empty()) throw Damaged();
    const bool is_one_phase = body_of(event).number(0, 1);
    if (is_one_phase) {
      m_xid.clear();
      m_last_type = binlog::kXid;
      return pass(commit_event(header_of(event), m_checksum_bytes), keep);
    }
    pass(m_xa_end, keep);
  }
  keep(event.bytes, event.length + m_checksum_bytes);
}

uint8_t InboundGroup::flags() const {
  const uint8_t ddl = m_defines ? binlog::kIsDdl : 0;
  if (!m_is_transaction)
    return binlog::kStandalone | (m_xid.empty() ? binlog::kIsDdl : binlog::kCompletesXa);
  if (!m_xid.empty()) return ddl | binlog::kPreparesXa;
  // A statement may have changed a table that cannot roll back.
  if (m_last_type != binlog::kXid || m_has_statements) return ddl;
  return binlog::kIsTransactional;
}

std::string InboundGroup::opener(uint32_t domain, uint64_t number, Runs *runs) const {
  const bool may_share = m_is_transaction && m_xid.empty() && !m_defines;
  const uint64_t commit_id = runs->add(may_share ? m_clock : Clock{0, 0});
  const std::string body = opener_body(domain, number, flags(), commit_id, m_xid);
  // START SLAVE UNTIL finds the group's start by taking the length from this.
  Header header = m_header;
  header.end_position += uint32_t(binlog::kHeaderBytes + body.size() + m_checksum_bytes);
  return make_event(header, body, m_checksum_bytes);
}

std::string empty_opener(const Header &place, uint32_t domain, uint64_t number,
                         bool has_checksum) {
  return make_event(
      {place.time, binlog::kGtid, place.server_id, place.end_position, kNeedsNoDatabase},
      opener_body(domain, number, binlog::kIsTransactional, 0, ""), has_checksum);
}

std::string commit_event(Header place, bool has_checksum) {
  place.type = binlog::kXid;
  place.flags = 0;
  return make_event(place, std::string(8, '\0'), has_checksum);
}

std::string widened_format(const Event &format) {
  // The version, the server's name, a time and the header's length; then one byte a type.
  const size_t kFixedBytes = 57, kTrailerBytes = 1 + binlog::kChecksumBytes;
  const Bytes body = body_of(format);
  const size_t types = body.from(kFixedBytes + kTrailerBytes).size();
  std::string wide = body.part(0, kFixedBytes + types).text();
  wide.resize(kFixedBytes + std::max<size_t>(types, binlog::kStartEncryption));
  wide[kFixedBytes + binlog::kGtid - 1] = kOpenerBytes;
  wide += char(announces_checksums(format));
  return make_event(header_of(format), wide, true);
}

}  // namespace gtid
}  // namespace outrider
