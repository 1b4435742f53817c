// SPDX-License-Identifier: GPL-2.0-only
#include "partitions.h"

#include "condition.h"
#include "delimited_text.h"
#include "early_values.h"
#include "inserts.h"

namespace outrider {

class InsertLookahead::Announcer {
 public:
  Announcer(TABLE &table, List<Item> &columns, handler &file, bool is_upsert)
      : m_table(table), m_file(file), m_is_upsert(is_upsert) {
    for (Item &column : columns) add_column(as_field(&column));
    for (Field **field = table.field; columns.is_empty() && *field; field++)
      if (!(*field)->invisible) add_column(*field);
  }

  /** @param next_row  stores the values of the row after those that are queued, and
                   returns false if there is none. It is told when the queue is empty. */
  template <class NextRow>
  void announce(uint64_t current, NextRow next_row) {
    size_t queued = 0;
    size_t wanted = prefetch_engine->before_insert(m_file, current, queued);
    if (wanted && !m_indexed.empty()) {
      EarlyValues early(*m_table.in_use);
      const ScratchRow scratch(m_table, m_indexed);
      for (; wanted; wanted--, queued++) {
        m_known.clear();
        if (!next_row(early, queued == 0)) break;
        prefetch_engine->push_insert(m_file, m_known, m_is_upsert, current + 1 + queued);
      }
    }
    prefetch_engine->request_inserts(m_file);
  }

  /** @return the column for the value at this place in a row, if it is in some index */
  Field *field_at(size_t place) const {
    return place < m_fields.size() ? m_fields[place] : nullptr;
  }

  /** AUTO_INCREMENT replaces NULL and zero. */
  void on_stored(const Field &field) {
    const auto is_zero = [](uchar byte) { return !byte; };
    if (&field != m_table.found_next_number_field ||
        !(field.is_real_null() ||
          std::all_of(field.ptr, field.ptr + field.pack_length(), is_zero)))
      m_known.push_back(&field);
  }

  /** Where each source goes on. */
  List_iterator_fast<List_item> rows;
  my_off_t text_position = 0;

 private:
  void add_column(Field *field) {
    const bool is_of_use =
        field && field->table == &m_table && has_plain_bytes(*field) &&
        (field->flags & PART_KEY_FLAG) && !(field->flags & BLOB_FLAG) &&
        !field->vcol_info &&
        std::find(m_indexed.begin(), m_indexed.end(), field) == m_indexed.end();
    m_fields.push_back(is_of_use ? field : nullptr);
    if (is_of_use) m_indexed.push_back(field);
  }

  TABLE &m_table;
  handler &m_file;
  const bool m_is_upsert;
  std::vector<Field *> m_fields;
  std::vector<Field *> m_indexed;
  /** Those that have a value in the row that is being announced. */
  std::vector<const Field *> m_known;
};

InsertLookahead::InsertLookahead(TABLE &table, List<Item> &columns, bool is_upsert)
    : m_table(table), m_columns(columns), m_is_upsert(is_upsert) {}

InsertLookahead::~InsertLookahead() = default;

InsertLookahead::Announcer *InsertLookahead::announcer() {
  if (m_announcer) return m_announcer.get();
  // INSERT DELAYED works on a copy of another thread's table.
  handler *file =
      m_table.file->get_table() == &m_table ? Partitions(*m_table.file).only() : nullptr;
  if (file) m_announcer.reset(new Announcer(m_table, m_columns, *file, m_is_upsert));
  return m_announcer.get();
}

void InsertLookahead::announce_list(const List_iterator_fast<List_item> &following) {
  List_iterator_fast<List_item> probe = following;
  Announcer *self = m_announcer || probe++ ? announcer() : nullptr;
  if (!self) return;
  self->announce(m_row, [&](EarlyValues &early, bool is_first) {
    if (is_first) self->rows = following;
    // An iterator must not be moved on from the end of its list.
    List_iterator_fast<List_item> rest = self->rows;
    List_item *values = rest++;
    if (!values) return false;
    self->rows = rest;
    size_t place = 0;
    for (Item &value : *values) {
      Field *field = self->field_at(place++);
      if (field && early.store(value, *field)) self->on_stored(*field);
    }
    return true;
  });
}

void InsertLookahead::announce_lines(const IO_CACHE &file, const sql_exchange &format,
                                     CHARSET_INFO *encoding) {
  Announcer *self = announcer();
  if (!self) return;
  const auto text = [](const String *string) {
    return std::string(string->ptr(), string->length());
  };
  const my_off_t here = my_b_tell(&file);
  const char *const unread = reinterpret_cast<const char *>(file.read_pos);
  const char *const end = reinterpret_cast<const char *>(file.read_end);
  std::unique_ptr<DelimitedText> parser;
  std::vector<DelimitedText::Value> values;
  self->announce(m_row, [&](EarlyValues &, bool is_first) {
    if (!parser)
      parser.reset(new DelimitedText({text(format.field_term), text(format.line_term),
                                      text(format.line_start), text(format.enclosed),
                                      text(format.escaped)}));
    const bool is_in_buffer = self->text_position >= here &&
                              self->text_position - here <= my_off_t(end - unread);
    if (!is_first && !is_in_buffer) return false;
    // The first line is the one that begins now.
    const char *line = is_first ? parser->read_line(unread, end, values)
                                : unread + (self->text_position - here);
    const char *next = line ? parser->read_line(line, end, values) : nullptr;
    if (!next) return false;
    self->text_position = here + (next - unread);
    for (size_t place = 0; place < values.size(); place++) {
      Field *field = self->field_at(place);
      if (!field || (values[place].is_null && !field->real_maybe_null())) continue;
      field->set_notnull();
      if (values[place].is_null)
        field->set_null();
      else
        field->store(values[place].text.data(), values[place].text.size(), encoding);
      self->on_stored(*field);
    }
    return true;
  });
}

}  // namespace outrider
