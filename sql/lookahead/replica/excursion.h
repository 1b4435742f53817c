// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <chrono>
#include <map>

#include "relay_reader.h"

class Rpl_filter;

namespace outrider {
namespace replica {

/** One run of the scout ahead of the applier, from a miss until there is nothing more to
gain. It holds shared metadata locks, which it only tries, and drops them all at its end.
*/
class Excursion {
 public:
  Excursion(THD &thd, Rpl_filter &filter, RelayReader &reader);
  Excursion(const Excursion &) = delete;
  Excursion &operator=(const Excursion &) = delete;
  ~Excursion();

  Changes &changes() { return *m_changes; }

  /** Pushes the coming rows, as far as the engine wants them.
  @param statement  where the applier's statement begins
  @param applied    the end of the event that it has begun
  @return whether it has got any further */
  bool read_ahead(Position statement, Position applied);

  /** Whether someone waits for one of its locks, or it has held many, or for long. */
  bool must_end() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct MappedTable {
    TableMap map;
    Changes::Table *table;
  };

  void on_event(Bytes event, bool is_coming);
  Changes::Table *open(const TableMap &map);
  void push_row();

  const Clock::time_point m_start = Clock::now();
  THD &m_thd;
  Rpl_filter &m_filter;
  RelayReader &m_reader;
  std::unique_ptr<Changes> m_changes;
  std::vector<MDL_ticket *> m_locks;
  /** By the names in the relay log. One that is filtered out is here as nullptr. */
  std::map<std::pair<std::string, std::string>, Changes::Table *> m_tables;
  /** Those of the statement that is being read, by their ids. */
  std::map<uint64_t, MappedTable> m_mapped;
  /** The event whose rows are being pushed. */
  std::unique_ptr<RowsEvent> m_rows;
  const MappedTable *m_rows_table = nullptr;
  Image m_image, m_after;
};

}  // namespace replica
}  // namespace outrider
