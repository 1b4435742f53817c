// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "mariadb.h"
#include "sql_class.h"
#include "log_event.h"

#include "changes.h"

namespace outrider {
namespace replica {

/** The files of one relay log. */
class RelayNames {
 public:
  explicit RelayNames(const std::string &any_file)
      : m_stem(any_file, 0, any_file.rfind('.')) {}

  /** @return 0 if it cannot be expressed */
  static Position position_in(const char *file, my_off_t offset);
  static my_off_t offset_of(Position position) { return position & (kFileSpan - 1); }
  static Position start_of_file(Position position) {
    return position - offset_of(position);
  }
  static Position start_of_next_file(Position position) {
    return start_of_file(position) + kFileSpan;
  }
  std::string file_of(Position position) const;

 private:
  static constexpr Position kFileSpan = Position{1} << 36;

  std::string m_stem;
};

/** Reads a relay log through a descriptor of its own, and takes none of its locks. The
receiver writes each event out as it comes, so the file's length says what can be read. It
reports no error: the applier will meet the same one. */
class RelayReader {
 public:
  explicit RelayReader(RelayNames names) : m_names(std::move(names)) {}
  RelayReader(const RelayReader &) = delete;
  RelayReader &operator=(const RelayReader &) = delete;
  ~RelayReader() { close(); }

  /** The end of the last event that was read. */
  Position position() const { return m_position; }
  /** @param position  the start of an event */
  void seek(Position position);

  /** Goes on to the next file where there is one.
  @return false if no whole event can be read now */
  bool next();
  /** Decrypted, and without its checksum. Empty for one that is too large to look at. */
  Bytes event() const { return {m_event.ptr(), m_event.length()}; }

  /** So that a purged file's space is freed. */
  void close();

 private:
  bool open();
  bool read_at(my_off_t offset, my_off_t &end);

  const RelayNames m_names;
  Position m_position = 0;
  File m_file = -1;
  IO_CACHE m_cache{};
  /** Of use only for the file's key. */
  std::unique_ptr<Format_description_log_event> m_format;
  String m_event;
};

}  // namespace replica
}  // namespace outrider
