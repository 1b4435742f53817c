// SPDX-License-Identifier: GPL-2.0-only
#include "key.h"

#include <new>

#include "dict0dict.h"
#include "page0page.h"
#include "rem0cmp.h"
#include "row0row.h"
#include "row0sel.h"

namespace outrider {

namespace {

/** A tuple on the stack, typed like the first fields of an index. */
class ScratchTuple {
 public:
  ScratchTuple(const dict_index_t &index, size_t n_fields)
      : tuple(dtuple_create_from_mem(m_memory, sizeof m_memory, n_fields, 0)) {
    ut_a(n_fields <= kMaxFields);
    dict_index_copy_types(tuple, &index, n_fields);
  }

 private:
  alignas(dtuple_t) byte m_memory[DTUPLE_EST_ALLOC(kMaxFields)];

 public:
  dtuple_t *const tuple;
};

size_t data_length(const dfield_t &field) {
  return dfield_is_null(&field) ? 0 : field.len;
}

}  // namespace

Key::Key(const dtuple_t &tuple) {
  const size_t n_fields = tuple.n_fields;
  if (!n_fields) return;
  const size_t header = DTUPLE_EST_ALLOC(n_fields);
  m_bytes = header;
  for (size_t i = 0; i < n_fields; i++) m_bytes += data_length(tuple.fields[i]);
  m_memory.reset(new (std::nothrow) byte[m_bytes]);
  if (!m_memory) return;

  dtuple_t *copy = dtuple_create_from_mem(m_memory.get(), header, n_fields, 0);
  byte *data = m_memory.get() + header;
  for (size_t i = 0; i < n_fields; i++) {
    const size_t length = data_length(tuple.fields[i]);
    copy->fields[i] = tuple.fields[i];
    copy->fields[i].data = dfield_is_null(&tuple.fields[i]) ? nullptr : data;
    if (length) memcpy(data, tuple.fields[i].data, length);
    data += length;
  }
}

Key Key::from_server(dict_index_t &index, const uchar *key, size_t length) {
  if (!length) return {};
  ScratchTuple scratch(index, dict_index_get_n_unique_in_tree(&index));
  // Only integers are converted; the other fields point into `key`.
  byte integers[kMaxFields * sizeof(uint64_t)];
  row_sel_convert_mysql_key_to_innobase(scratch.tuple, integers, sizeof integers, &index,
                                        key, length);
  return Key(*scratch.tuple);
}

Key Key::from_record(const rec_t *rec, const dict_index_t &index) {
  // Such a record sorts first whatever its fields hold.
  if (rec_get_info_bits(rec, index.table->not_redundant()) & REC_INFO_MIN_REC_FLAG)
    return {};
  const size_t n_fields = dict_index_get_n_unique_in_tree(&index);
  ScratchTuple scratch(index, n_fields);
  Offsets storage;
  const rec_offs *offsets = storage.of(rec, index, n_fields);
  for (size_t i = 0; i < n_fields; i++) {
    ulint length = 0;
    const byte *data = rec_get_nth_field(rec, offsets, i, &length);
    dfield_set_data(&scratch.tuple->fields[i], data, length);
  }
  return Key(*scratch.tuple);
}

Key Key::row_of(const rec_t *rec, const dict_index_t &secondary) {
  const dict_index_t &clustered = *dict_table_get_first_index(secondary.table);
  ScratchTuple scratch(clustered, clustered.n_uniq);
  row_build_row_ref_in_tuple(scratch.tuple, rec, &secondary, nullptr);
  return Key(*scratch.tuple);
}

Key Key::from_values(const dict_index_t &index, const Value *values, size_t count) {
  ScratchTuple scratch(index, count);
  size_t known = 0;
  for (; known < count && values[known].fits(*index.fields[known].col); known++) {
    const Value &value = values[known];
    const dict_field_t &field = index.fields[known];
    const size_t length =
        field.prefix_len && !value.is_null()
            ? dtype_get_at_most_n_mbchars(field.col->prtype, field.col->mbminlen,
                                          field.col->mbmaxlen, field.prefix_len,
                                          value.length, value.chars())
            : value.length;
    dfield_set_data(&scratch.tuple->fields[known], value.data, length);
  }
  dtuple_set_n_fields(scratch.tuple, known);
  return Key(*scratch.tuple);
}

Key Key::of_entry(const dict_index_t &index, const Row &row, size_t n_fields) {
  Value values[kMaxFields];
  for (size_t i = 0; i < n_fields; i++) {
    const dict_col_t &column = *index.fields[i].col;
    if (!column.is_virtual()) values[i] = row.column(column.ind);
  }
  return from_values(index, values, n_fields);
}

int Key::compare(const rec_t *rec, const dict_index_t &index) const {
  Offsets offsets;
  return cmp_dtuple_rec(tuple(), rec, &index, offsets.of(rec, index, tuple()->n_fields));
}

}  // namespace outrider
