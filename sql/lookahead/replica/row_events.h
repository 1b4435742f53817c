// SPDX-License-Identifier: GPL-2.0-only
/* Reads table maps and row events for the scout. Upstream's reader stores into a table,
raises warnings and stops the replica on a fault, so it cannot be run early. This one
checks every length, and throws Damaged. It includes no server header. */
#pragma once

#include <string>
#include <vector>

#include "mysql5/bytes.h"

namespace outrider {
namespace replica {

using mysql5::Bytes;
using mysql5::Damaged;

/** One column of a row image. */
struct Cell {
  enum Kind : uint8_t {
    /** It is not in the image, or cannot be in an index as it is. */
    kMissing,
    kNull,
    kLittleEndian,
    /** With no length before them. */
    kBytes
  };

  Kind kind;
  const char *data;
  size_t length;
};

/** By the column's place in the table. */
using Image = std::vector<Cell>;

enum class EventKind { kOther, kTableMap, kInsert, kUpdate, kDelete };

EventKind kind_of(uint8_t event_type);

/** An event is its header and its body, with no checksum. */
uint64_t table_id_of(Bytes event);

struct TableMap {
  struct Column {
    uint8_t type;
    uint16_t metadata;
  };

  explicit TableMap(Bytes event);

  std::string database, table;
  std::vector<Column> columns;
};

class RowsEvent {
 public:
  explicit RowsEvent(Bytes event);
  RowsEvent(const RowsEvent &) = delete;
  RowsEvent &operator=(const RowsEvent &) = delete;

  EventKind kind() const { return m_kind; }

  /** Only an update has `after`. The cells point into this object.
  @return false after the last row */
  bool next_row(const TableMap &map, Image &image, Image &after);

 private:
  void read_image(const TableMap &map, const std::string &present, Image &image);

  const EventKind m_kind;
  size_t m_width = 0;
  std::string m_present, m_present_after;
  std::string m_rows;
  Bytes m_unread{nullptr, 0};
};

}  // namespace replica
}  // namespace outrider
