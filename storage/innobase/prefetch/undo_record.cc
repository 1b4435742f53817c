// SPDX-License-Identifier: GPL-2.0-only
#include "undo_record.h"

#include "row0upd.h"
#include "trx0rec.h"
#include "trx0undo.h"

namespace outrider {
namespace prefetch {

namespace {

Value next_value(const byte *&position) {
  const byte *data = nullptr;
  uint32_t length = 0, whole_length = 0;
  position = trx_undo_rec_get_col_val(position, &data, &length, &whole_length);
  const bool is_off_page = length != UNIV_SQL_NULL && length >= UNIV_EXTERN_STORAGE_FIELD;
  return is_off_page ? Value() : Value(data, length);
}

}  // namespace

UndoRecord::UndoRecord(const byte *rec) {
  bool has_off_page_value = false;
  m_key = trx_undo_rec_get_pars(rec, &m_type, &m_analysis, &has_off_page_value, &number,
                                &table_id);
  if (!is_delete() && m_type != TRX_UNDO_UPD_EXIST_REC && m_type != TRX_UNDO_UPD_DEL_REC)
    return;
  byte info_bits = 0;
  m_key =
      trx_undo_update_rec_get_sys_cols(m_key, &older_writer, &older_version, &info_bits);
  m_has_older_version = !(info_bits & REC_INFO_MIN_REC_FLAG);
}

bool UndoRecord::may_start_at(const page_t *page, size_t offset) {
  const size_t end = mach_read_from_2(page + TRX_UNDO_PAGE_HDR + TRX_UNDO_PAGE_FREE);
  return fil_page_get_type(page) == FIL_PAGE_UNDO_LOG && end < srv_page_size &&
         offset >= TRX_UNDO_PAGE_HDR + TRX_UNDO_PAGE_HDR_SIZE && offset < end;
}

bool UndoRecord::is_insert() const { return m_type == TRX_UNDO_INSERT_REC; }
bool UndoRecord::is_delete() const { return m_type == TRX_UNDO_DEL_MARK_REC; }

bool UndoRecord::changes_order() const {
  return is_delete() || !(m_analysis & UPD_NODE_NO_ORD_CHANGE);
}

void UndoRecord::read_row(const dict_index_t &clustered, Values &key,
                          Values &old_values) const {
  ut_ad(is_insert() || has_older_version());
  const byte *position = m_key;
  for (size_t i = 0; i < clustered.n_uniq; i++)
    key.add(clustered.fields[i].col->ind, next_value(position));
  if (is_insert() || is_delete()) return;
  for (uint32_t left = mach_read_next_compressed(&position); left; left--) {
    const uint32_t field = mach_read_next_compressed(&position);
    // A virtual column's number is beyond them, and another format follows it.
    if (field >= clustered.n_fields) return;
    const dict_col_t &column = *clustered.fields[field].col;
    const Value value = next_value(position);
    if (!column.is_dropped() && column.ord_part) old_values.add(column.ind, value);
  }
}

}  // namespace prefetch
}  // namespace outrider
