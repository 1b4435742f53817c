// SPDX-License-Identifier: GPL-2.0-only
#include "excursion.h"

#include "rpl_filter.h"
#include "sql_table.h"

#include <algorithm>

namespace outrider {
namespace replica {

namespace {

constexpr size_t kMostTables = 256;
/** Between two looks at the locks. */
constexpr size_t kMostBytesPerCall = size_t{1} << 20;
/** A log of statements has no rows to fill the queue with. */
constexpr Position kLongestLead = Position{64} << 20;
/** DDL with NOWAIT never shows as waiting for a lock. */
constexpr std::chrono::seconds kLongestTime{1};

std::string in_stored_case(const std::string &name) {
  if (!lower_case_table_names) return name;
  std::string lower(2 * name.size(), 0);
  lower.resize(
      files_charset_info->casedn(name.data(), name.size(), &lower[0], lower.size()));
  return lower;
}

bool is_name(const std::string &name) {
  return !name.empty() &&
         name.size() <= size_t{NAME_CHAR_LEN} * SYSTEM_CHARSET_MBMAXLEN &&
         name.find('\0') == std::string::npos &&
         // Such a name would open another table than the one that it locks.
         !check_mysql50_prefix(name.c_str());
}

}  // namespace

Excursion::Excursion(THD &thd, Rpl_filter &filter, RelayReader &reader)
    : m_thd(thd), m_filter(filter), m_reader(reader), m_changes(changes_engine->begin()) {
  // The table maps that the last excursion has read are gone with it.
  reader.seek(0);
}

Excursion::~Excursion() {
  m_changes.reset();
  for (MDL_ticket *lock : m_locks) m_thd.mdl_context.release_lock(lock);
  m_reader.close();
}

bool Excursion::must_end() const {
  return m_tables.size() >= kMostTables || Clock::now() - m_start > kLongestTime ||
         std::any_of(m_locks.begin(), m_locks.end(), [](const MDL_ticket *lock) {
           return lock->has_pending_conflicting_lock();
         });
}

Changes::Table *Excursion::open(const TableMap &map) {
  const auto names = std::make_pair(map.database, map.table);
  const auto known = m_tables.find(names);
  if (known != m_tables.end()) return known->second;

  const std::string logged_database = in_stored_case(map.database);
  size_t length = 0;
  const std::string database = m_filter.get_rewrite_db(logged_database.c_str(), &length);
  const std::string name = in_stored_case(map.table);
  if (!is_name(database) || !is_name(name)) return nullptr;
  const LEX_CSTRING database_text = {database.c_str(), database.size()},
                    name_text = {name.c_str(), name.size()};
  TABLE_LIST changed;
  changed.init_one_table(&database_text, &name_text, nullptr, TL_WRITE);
  changed.updating = true;
  if (!m_filter.db_ok(database.c_str()) ||
      (m_filter.is_on() && !m_filter.tables_ok("", &changed)))
    return m_tables[names] = nullptr;

  MDL_request request;
  MDL_REQUEST_INIT(&request, MDL_key::TABLE, database.c_str(), name.c_str(), MDL_SHARED,
                   MDL_EXPLICIT);
  if (m_thd.mdl_context.try_acquire_lock(&request) || !request.ticket) return nullptr;
  char folder[FN_REFLEN], file[FN_REFLEN];
  tablename_to_filename(database.c_str(), folder, sizeof folder);
  tablename_to_filename(name.c_str(), file, sizeof file);
  Changes::Table *table = m_changes->open((std::string(folder) + '/' + file).c_str());
  // Without an entry it is tried again, since the applier may have opened it by then.
  if (!table) {
    m_thd.mdl_context.release_lock(request.ticket);
    return nullptr;
  }
  m_locks.push_back(request.ticket);
  return m_tables[names] = table;
}

void Excursion::on_event(Bytes event, bool is_coming) {
  const EventKind kind = kind_of(event.number(EVENT_TYPE_OFFSET, 1));
  if (kind == EventKind::kOther || m_mapped.size() >= kMostTables) m_mapped.clear();
  if (kind == EventKind::kOther) return;
  const uint64_t id = table_id_of(event);
  if (kind == EventKind::kTableMap) {
    m_mapped.erase(id);
    TableMap map(event);
    if (Changes::Table *table = open(map))
      m_mapped.emplace(id, MappedTable{std::move(map), table});
  } else if (is_coming && m_mapped.count(id)) {
    m_rows_table = &m_mapped.at(id);
    m_rows.reset(new RowsEvent(event));
  }
}

void Excursion::push_row() {
  if (m_rows->next_row(m_rows_table->map, m_image, m_after))
    m_changes->push(*m_rows_table->table, m_rows->kind(), m_image, m_after,
                    m_reader.position());
  else
    m_rows.reset();
}

bool Excursion::read_ahead(Position statement, Position applied) {
  if (m_reader.position() < applied) m_rows.reset();
  if (m_reader.position() < statement) m_reader.seek(statement);
  size_t wanted = m_changes->wanted();
  const size_t wanted_at_first = wanted;
  size_t bytes = 0;
  while (wanted && bytes < kMostBytesPerCall) {
    try {
      if (m_rows) {
        push_row();
        wanted--;
        continue;
      }
      const Position here = m_reader.position();
      const Position lead_from = std::max(applied, RelayNames::start_of_file(here));
      if (here > lead_from + kLongestLead || !m_reader.next()) break;
      bytes += LOG_EVENT_MINIMAL_HEADER_LEN + m_reader.event().size();
      on_event(m_reader.event(), m_reader.position() >= applied);
    } catch (const Damaged &) {
      m_rows.reset();
    }
  }
  return bytes || wanted != wanted_at_first;
}

}  // namespace replica
}  // namespace outrider
