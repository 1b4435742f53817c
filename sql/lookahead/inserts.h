// SPDX-License-Identifier: GPL-2.0-only
// Announces the coming rows of a multi-row INSERT, a REPLACE and a LOAD DATA.
#pragma once

#include <memory>

#include "engine.h"

struct TABLE;
struct st_io_cache;
class Item;
class sql_exchange;
template <class T>
class List;
template <class T>
class List_iterator_fast;

namespace outrider {

/** The rows are still inserted one at a time, so errors and triggers keep their order.
Only literals are announced; a column with any other value is left out. */
class InsertLookahead {
 public:
  /** @param columns  for each value of a row; empty for all that are visible
  @param is_upsert  whether a row with the same key is changed, or the insert dropped */
  InsertLookahead(TABLE &table, List<Item> &columns, bool is_upsert);
  InsertLookahead(const InsertLookahead &) = delete;
  InsertLookahead &operator=(const InsertLookahead &) = delete;
  ~InsertLookahead();

  /** A row of a VALUES list is about to be inserted, and then those of `following`. */
  void before_row(const List_iterator_fast<List<Item>> &following) {
    if (statement_has_missed) announce_list(following);
    m_row++;
  }

  /** LOAD DATA is about to read a line, which begins the unread part of its buffer.
  @param format  null for the load events of a very old primary */
  void before_line(const st_io_cache &file, const sql_exchange *format,
                   const charset_info_st *encoding) {
    if (statement_has_missed && format) announce_lines(file, *format, encoding);
    m_row++;
  }

 private:
  class Announcer;

  Announcer *announcer();
  void announce_list(const List_iterator_fast<List<Item>> &following);
  void announce_lines(const st_io_cache &file, const sql_exchange &format,
                      const charset_info_st *encoding);

  TABLE &m_table;
  List<Item> &m_columns;
  const bool m_is_upsert;
  /** The number of the row that begins, which is also its tag. */
  uint64_t m_row = 0;
  std::unique_ptr<Announcer> m_announcer;
};

}  // namespace outrider
